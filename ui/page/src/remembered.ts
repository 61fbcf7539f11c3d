// Choices that outlast a reload. They lie in the history's entry, so each tab and each visit has its own.

function all(): Record<string, string> {
  return (history.state ?? {}) as Record<string, string>;
}

export function remembered(name: string): string | undefined {
  return all()[name];
}

export function remember(name: string, value: string): void {
  if (remembered(name) !== value) history.replaceState({ ...all(), [name]: value }, "");
}
