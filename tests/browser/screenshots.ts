// Pictures of games in play, at desktop and phone width. The arguments are the program, a folder for the
// pictures, and any bundled games or rule files; by default, every bundled game.
import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { bundledGames, close, desktop, folder, openGame, page, phone, playToTheEnd } from "./driver";

const [output = "screenshots", ...named] = process.argv.slice(3);
// Enough to fill the table. Short games are seen at their end.
const clicks: Record<string, number> = {
  "carcassonne.gdl": 24,
  "go.gdl": 12,
  "harbour.gdl": 4,
  "hearts.gdl": 6,
  "kuhn_poker.gdl": 0,
  "leduc_poker.gdl": 1,
  "liars_dice.gdl": 0,
  "magic.gdl": 36,
  "stratego.gdl": 18,
};

mkdirSync(output, { recursive: true });
for (const game of named.length > 0 ? named : bundledGames) {
  const [name, isBundled] = [basename(game), !existsSync(game)];
  if (!isBundled) copyFileSync(game, join(folder, name));
  await openGame(`${isBundled ? 0 : 1}/${name}`);
  await playToTheEnd(Number(process.env.LUDEX_CLICKS ?? clicks[name] ?? 10));
  for (const [width, size] of Object.entries({ desktop, phone })) {
    await page.setViewportSize(size);
    await page.screenshot({ path: join(output, `${name}.${width}.png`) });
  }
}
await close();
