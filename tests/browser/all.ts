// One process, so that the tests share a server and a browser.
import "./table";
import "./controls";
import "./editing";
import "./projects";
import "./secrets";
// Last, since the small parameters that it sets stay with each game.
import "./games";
