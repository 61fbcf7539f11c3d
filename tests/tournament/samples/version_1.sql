-- Written by Ludex 0.1.0 (b39eb66) for the file below, first with --seed 7 and then without.
--   games = ["tic_tac_toe", "kuhn_poker"]
--   agents = [{ agent = "random", iterations = [1, 2] }]
--   matches = 2
PRAGMA application_id = 1282761848;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE tournament (title TEXT, seed INTEGER, elo0 REAL, elo1 REAL, alpha REAL, beta REAL);
INSERT INTO tournament VALUES('sample',1,NULL,NULL,NULL,NULL);
CREATE TABLE runs (id INTEGER PRIMARY KEY, started TEXT, version TEXT, build TEXT);
INSERT INTO runs VALUES(1,'2026-12-31 00:33:44','0.1.0','c7ffec24e1c0c16b');
INSERT INTO runs VALUES(2,'2026-12-31 00:33:44','0.1.0','c7ffec24e1c0c16b');
CREATE TABLE games (id INTEGER PRIMARY KEY, position INTEGER, name TEXT, definition TEXT, rules_hash TEXT,
  conditions TEXT, UNIQUE (name, definition));
INSERT INTO games VALUES(1,NULL,'tic_tac_toe',replace('time=100ms\nopening=0\nengine=circuit\nrules=4ac5f26a7e15f3f3\nseed=7','\n',char(10)),'4ac5f26a7e15f3f3','time=100ms, opening=0, engine=circuit');
INSERT INTO games VALUES(2,NULL,'kuhn_poker',replace('time=100ms\nopening=0\nengine=circuit\nrules=a42c633287dbe2a7\nseed=7','\n',char(10)),'a42c633287dbe2a7','time=100ms, opening=0, engine=circuit');
INSERT INTO games VALUES(3,0,'tic_tac_toe',replace('time=100ms\nopening=0\nengine=circuit\nrules=4ac5f26a7e15f3f3\nseed=1','\n',char(10)),'4ac5f26a7e15f3f3','time=100ms, opening=0, engine=circuit');
INSERT INTO games VALUES(4,1,'kuhn_poker',replace('time=100ms\nopening=0\nengine=circuit\nrules=a42c633287dbe2a7\nseed=1','\n',char(10)),'a42c633287dbe2a7','time=100ms, opening=0, engine=circuit');
CREATE TABLE roles (game INTEGER REFERENCES games, seat INTEGER, name TEXT, PRIMARY KEY (game, seat)) WITHOUT ROWID;
INSERT INTO roles VALUES(1,0,'x');
INSERT INTO roles VALUES(1,1,'o');
INSERT INTO roles VALUES(2,0,'first');
INSERT INTO roles VALUES(2,1,'second');
INSERT INTO roles VALUES(3,0,'x');
INSERT INTO roles VALUES(3,1,'o');
INSERT INTO roles VALUES(4,0,'first');
INSERT INTO roles VALUES(4,1,'second');
CREATE TABLE agents (id INTEGER PRIMARY KEY, position INTEGER, name TEXT, definition TEXT, family TEXT,
  UNIQUE (name, definition));
INSERT INTO agents VALUES(1,0,'random (iterations=1)',replace('agent=random\nludex=0.1.0\niterations=1\nthreads=1','\n',char(10)),'random');
INSERT INTO agents VALUES(2,1,'random (iterations=2)',replace('agent=random\nludex=0.1.0\niterations=2\nthreads=1','\n',char(10)),'random');
CREATE TABLE grids (agent INTEGER REFERENCES agents, key TEXT, value TEXT);
INSERT INTO grids VALUES(1,'iterations','1');
INSERT INTO grids VALUES(2,'iterations','2');
CREATE TABLE pairings (id INTEGER PRIMARY KEY, position INTEGER, game INTEGER REFERENCES games, lineup TEXT,
  challenger INTEGER REFERENCES agents, planned INTEGER, UNIQUE (game, lineup));
INSERT INTO pairings VALUES(1,NULL,1,'[1,2]',1,2);
INSERT INTO pairings VALUES(2,NULL,2,'[1,2]',1,2);
INSERT INTO pairings VALUES(3,0,3,'[1,2]',1,2);
INSERT INTO pairings VALUES(4,1,4,'[1,2]',1,2);
CREATE TABLE matches (pairing INTEGER REFERENCES pairings, number INTEGER, run INTEGER REFERENCES runs,
  seed INTEGER, status TEXT, forfeit INTEGER, detail TEXT, first_mover INTEGER, steps INTEGER, decisions INTEGER,
  choices INTEGER, moves TEXT, PRIMARY KEY (pairing, number));
INSERT INTO matches VALUES(1,0,1,4122208282022736405,'played',NULL,'',0,7,7,42,replace('; ludex moves 1\n((mark 1 2))\n((mark 2 3))\n((mark 1 1))\n((mark 3 1))\n((mark 2 1))\n((mark 3 2))\n((mark 1 3))\n','\n',char(10)));
INSERT INTO matches VALUES(1,1,1,-1959700656838360805,'played',NULL,'',0,9,8,44,replace('; ludex moves 1\n((mark 1 2))\n((mark 2 3))\n((mark 3 1))\n((mark 1 1))\n((mark 2 2))\n((mark 3 3))\n((mark 2 1))\n((mark 3 2))\n((mark 1 3))\n','\n',char(10)));
INSERT INTO matches VALUES(2,0,1,-8112804363224669482,'played',NULL,'',0,4,2,4,replace('; ludex moves 1\n((deal first 2))\n((deal second 3))\n(check)\n(check)\n','\n',char(10)));
INSERT INTO matches VALUES(2,1,1,-3843405899859422556,'played',NULL,'',0,4,2,4,replace('; ludex moves 1\n((deal first 2))\n((deal second 3))\n(check)\n(check)\n','\n',char(10)));
INSERT INTO matches VALUES(3,0,2,-6496358317467553503,'played',NULL,'',0,9,8,44,replace('; ludex moves 1\n((mark 2 1))\n((mark 3 3))\n((mark 3 2))\n((mark 3 1))\n((mark 1 2))\n((mark 1 1))\n((mark 1 3))\n((mark 2 3))\n((mark 2 2))\n','\n',char(10)));
INSERT INTO matches VALUES(3,1,2,8943425514739279780,'played',NULL,'',0,5,5,35,replace('; ludex moves 1\n((mark 3 2))\n((mark 3 1))\n((mark 2 2))\n((mark 2 1))\n((mark 1 2))\n','\n',char(10)));
INSERT INTO matches VALUES(4,0,2,2434849743347297251,'played',NULL,'',0,4,2,4,replace('; ludex moves 1\n((deal first 1))\n((deal second 3))\n(bet)\n(fold)\n','\n',char(10)));
INSERT INTO matches VALUES(4,1,2,2657426341359208638,'played',NULL,'',0,4,2,4,replace('; ludex moves 1\n((deal first 1))\n((deal second 3))\n(bet)\n(call)\n','\n',char(10)));
CREATE TABLE seats (pairing INTEGER, number INTEGER, seat INTEGER, agent INTEGER REFERENCES agents, goal INTEGER,
  score INTEGER, moves INTEGER, seconds REAL, slowest REAL, nodes INTEGER, playouts INTEGER, substituted INTEGER,
  PRIMARY KEY (pairing, number, seat)) WITHOUT ROWID;
INSERT INTO seats VALUES(1,0,0,1,100,NULL,4,1.7736999999999996367e-05,7.1910000000000002685e-06,0,0,0);
INSERT INTO seats VALUES(1,0,1,2,0,NULL,3,3.9959999999999995185e-06,2.2429999999999999545e-06,0,0,0);
INSERT INTO seats VALUES(1,1,0,2,100,NULL,4,1.1496999999999998513e-05,4.6269999999999999146e-06,0,0,0);
INSERT INTO seats VALUES(1,1,1,1,0,NULL,4,4.7670000000000002683e-06,2.4040000000000001918e-06,0,0,0);
INSERT INTO seats VALUES(2,0,0,1,25,-1,1,1.1827000000000000435e-05,5.5380000000000001707e-06,0,0,0);
INSERT INTO seats VALUES(2,0,1,2,75,1,1,2.8339999999999998868e-06,2.4530000000000000614e-06,0,0,0);
INSERT INTO seats VALUES(2,1,0,2,25,-1,1,8.4330000000000004053e-06,4.5770000000000003932e-06,0,0,0);
INSERT INTO seats VALUES(2,1,1,1,75,1,1,2.9440000000000001039e-06,2.4130000000000000209e-06,0,0,0);
INSERT INTO seats VALUES(3,0,0,1,100,NULL,4,1.9830000000000001569e-05,7.2209999999999999816e-06,0,0,0);
INSERT INTO seats VALUES(3,0,1,2,0,NULL,4,4.7880000000000005754e-06,2.5840000000000001626e-06,0,0,0);
INSERT INTO seats VALUES(3,1,0,2,100,NULL,3,1.0815999999999999442e-05,5.0780000000000003398e-06,0,0,0);
INSERT INTO seats VALUES(3,1,1,1,0,NULL,2,3.5850000000000004042e-06,2.3640000000000001513e-06,0,0,0);
INSERT INTO seats VALUES(4,0,0,1,75,1,1,8.0420000000000002524e-06,4.7169999999999999e-06,0,0,0);
INSERT INTO seats VALUES(4,0,1,2,25,-1,1,2.7339999999999999968e-06,2.3329999999999999399e-06,0,0,0);
INSERT INTO seats VALUES(4,1,0,2,0,-2,1,8.0919999999999997737e-06,4.6770000000000002829e-06,0,0,0);
INSERT INTO seats VALUES(4,1,1,1,100,2,1,2.8449999999999998659e-06,2.4240000000000000003e-06,0,0,0);
CREATE VIEW results AS
  SELECT games.name AS game, pairing, number, roles.name AS role, agents.name AS agent, goal, score, status,
    seed, rules_hash, version, matches.moves AS moves
  FROM pairings JOIN matches ON pairing = pairings.id JOIN seats USING (pairing, number)
    JOIN games ON games.id = pairings.game JOIN roles ON roles.game = games.id AND roles.seat = seats.seat
    JOIN agents ON agents.id = agent JOIN runs ON runs.id = run
  WHERE pairings.position IS NOT NULL;
COMMIT;
