const palette: Record<string, string> = {
  white: "#f4f1e8",
  black: "#25272c",
  grey: "#8a919b",
  red: "#d6453d",
  orange: "#ec8a2f",
  yellow: "#f3c83e",
  green: "#3f9455",
  teal: "#2aa7a0",
  blue: "#3474d4",
  purple: "#8d5fd3",
  pink: "#e879b0",
  brown: "#8a5a34",
  sand: "#dfbd84",
};

export function paint(name: string, otherwise = "#e9e2cf"): string {
  return palette[name] ?? otherwise;
}

/** For writing on that colour. */
export function ink(name: string): string {
  return ["", "white", "yellow", "sand", "pink", "orange"].includes(name) ? "#22252a" : "#ffffff";
}
