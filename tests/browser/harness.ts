// The driver, as all the tests share it.
import assert from "node:assert/strict";
import { after, beforeEach } from "node:test";
import { close, faults, questions } from "./driver";

export * from "./driver";

beforeEach(() => Object.assign(questions, { asked: [], agree: true }));

after(async () => {
  await close();
  assert.deepEqual(faults, [], "the page must throw nothing, and load nothing from elsewhere");
});
