// One process, so that the tests share a server and a browser.
import "./games";
import "./controls";
import "./editing";
import "./projects";
import "./secrets";
