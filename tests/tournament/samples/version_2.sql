-- Written by Ludex at 5e13c7b for the file below.
--   games = ['tic_tac_toe', 'kuhn_poker']
--   agents = [{ agent = 'random', iterations = [1, 2] }]
--   matches = 2
PRAGMA application_id = 1282761848;
PRAGMA user_version = 2;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE tournament (title TEXT, seed INTEGER, elo0 REAL, elo1 REAL, alpha REAL, beta REAL, build TEXT UNIQUE,
  id INTEGER PRIMARY KEY);
INSERT INTO tournament VALUES('v2',1,NULL,NULL,NULL,NULL,'5e13c7b788b0',1);
CREATE TABLE games (id INTEGER PRIMARY KEY, position INTEGER, name TEXT, definition TEXT, rules_hash TEXT,
  conditions TEXT, build TEXT, parameters TEXT, UNIQUE (build, name, definition));
INSERT INTO games VALUES(1,0,'tic_tac_toe',replace('time=100ms\nopening=0\nengine=circuit\nrules=39467d5abcfa3060\nseed=1','\n',char(10)),'39467d5abcfa3060','iterations=1 or iterations=2, opening=0, engine=circuit','5e13c7b788b0','');
INSERT INTO games VALUES(2,1,'kuhn_poker',replace('time=100ms\nopening=0\nengine=circuit\nrules=62f2d2da0e8282ab\nseed=1','\n',char(10)),'62f2d2da0e8282ab','iterations=1 or iterations=2, opening=0, engine=circuit','5e13c7b788b0','');
CREATE TABLE agents (id INTEGER PRIMARY KEY, position INTEGER, name TEXT, definition TEXT, family TEXT, build TEXT,
  UNIQUE (build, name, definition));
INSERT INTO agents VALUES(1,0,'random (iterations=1)',replace('agent=random\niterations=1\nthreads=1','\n',char(10)),'random','5e13c7b788b0');
INSERT INTO agents VALUES(2,1,'random (iterations=2)',replace('agent=random\niterations=2\nthreads=1','\n',char(10)),'random','5e13c7b788b0');
CREATE TABLE runs (id INTEGER PRIMARY KEY, started TEXT, version TEXT, build TEXT);
INSERT INTO runs VALUES(1,'2026-12-31 08:43:02','0.1.0','5e13c7b788b0');
CREATE TABLE roles (game INTEGER REFERENCES games, seat INTEGER, name TEXT, PRIMARY KEY (game, seat)) WITHOUT ROWID;
INSERT INTO roles VALUES(1,0,'x');
INSERT INTO roles VALUES(1,1,'o');
INSERT INTO roles VALUES(2,0,'first');
INSERT INTO roles VALUES(2,1,'second');
CREATE TABLE grids (agent INTEGER REFERENCES agents, key TEXT, value TEXT);
INSERT INTO grids VALUES(1,'iterations','1');
INSERT INTO grids VALUES(2,'iterations','2');
CREATE TABLE pairings (id INTEGER PRIMARY KEY, position INTEGER, game INTEGER REFERENCES games, lineup TEXT,
  challenger INTEGER REFERENCES agents, planned INTEGER, UNIQUE (game, lineup));
INSERT INTO pairings VALUES(1,0,1,'[1,2]',1,2);
INSERT INTO pairings VALUES(2,1,2,'[1,2]',1,2);
CREATE TABLE matches (pairing INTEGER REFERENCES pairings, number INTEGER, run INTEGER REFERENCES runs,
  seed INTEGER, status TEXT, forfeit INTEGER, detail TEXT, first_mover INTEGER, steps INTEGER, decisions INTEGER,
  choices INTEGER, moves TEXT, PRIMARY KEY (pairing, number));
INSERT INTO matches VALUES(1,0,1,8523878623629295125,'played',NULL,'',0,8,8,44,replace('; ludex moves 2\n; ludex rules 39467d5abcfa3060\n; ludex build 5e13c7b788b0\n((mark 3 3))\n((mark 2 2))\n((mark 1 2))\n((mark 1 3))\n((mark 2 1))\n((mark 3 2))\n((mark 1 1))\n((mark 3 1))\n','\n',char(10)));
INSERT INTO matches VALUES(2,0,1,9131824674189488754,'played',NULL,'',0,4,2,4,replace('; ludex moves 2\n; ludex rules 62f2d2da0e8282ab\n; ludex build 5e13c7b788b0\n((deal first 1))\n((deal second 3))\n(check)\n(check)\n','\n',char(10)));
INSERT INTO matches VALUES(1,1,1,-4582136347968788933,'played',NULL,'',0,9,8,44,replace('; ludex moves 2\n; ludex rules 39467d5abcfa3060\n; ludex build 5e13c7b788b0\n((mark 2 1))\n((mark 1 1))\n((mark 3 2))\n((mark 3 1))\n((mark 1 3))\n((mark 2 3))\n((mark 2 2))\n((mark 3 3))\n((mark 1 2))\n','\n',char(10)));
INSERT INTO matches VALUES(2,1,1,4282500016637790987,'played',NULL,'',0,4,2,4,replace('; ludex moves 2\n; ludex rules 62f2d2da0e8282ab\n; ludex build 5e13c7b788b0\n((deal first 1))\n((deal second 3))\n(bet)\n(fold)\n','\n',char(10)));
CREATE TABLE seats (pairing INTEGER, number INTEGER, seat INTEGER, agent INTEGER REFERENCES agents, goal INTEGER,
  score INTEGER, moves INTEGER, seconds REAL, slowest REAL, nodes INTEGER, playouts INTEGER, substituted INTEGER,
  PRIMARY KEY (pairing, number, seat)) WITHOUT ROWID;
INSERT INTO seats VALUES(1,0,0,1,0,NULL,4,3.5449999999999999402e-06,1.4929999999999999356e-06,0,0,0);
INSERT INTO seats VALUES(1,0,1,2,100,NULL,4,2.8850000000000003299e-06,1.4029999999999999502e-06,0,0,0);
INSERT INTO seats VALUES(1,1,0,2,100,NULL,4,2.3549999999999998987e-06,8.919999999999999935e-07,0,0,0);
INSERT INTO seats VALUES(1,1,1,1,0,NULL,4,1.932999999999999958e-06,7.9199999999999999805e-07,0,0,0);
INSERT INTO seats VALUES(2,0,0,1,25,-1,1,1.6729999999999999062e-06,9.5199999999999994852e-07,0,0,0);
INSERT INTO seats VALUES(2,0,1,2,75,1,1,9.1200000000000001378e-07,6.4099999999999998259e-07,0,0,0);
INSERT INTO seats VALUES(2,1,0,2,75,1,1,1.1620000000000000554e-06,7.8100000000000001864e-07,0,0,0);
INSERT INTO seats VALUES(2,1,1,1,25,-1,1,1.0120000000000000092e-06,7.7100000000000000846e-07,0,0,0);
CREATE VIEW all_results AS
  SELECT games.name AS game, pairing, number, roles.name AS role, agents.name AS agent, goal, score, status,
    seed, rules_hash, version, matches.moves AS moves, runs.build AS build, parameters,
    pairings.position IS NOT NULL AND games.build = (SELECT build FROM tournament ORDER BY id DESC) AS counts
  FROM pairings JOIN matches ON pairing = pairings.id JOIN seats USING (pairing, number)
    JOIN games ON games.id = pairings.game JOIN roles ON roles.game = games.id AND roles.seat = seats.seat
    JOIN agents ON agents.id = agent JOIN runs ON runs.id = run;
CREATE VIEW results AS
  SELECT game, pairing, number, role, agent, goal, score, status, seed, rules_hash, version, moves, build, parameters
  FROM all_results WHERE counts;
COMMIT;
