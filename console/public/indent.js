// Lays out JSON and XML for reading. It moves only white space: no number is rounded, and no entity
// is expanded.

const DEEPEST = 24;

/** @param {number} depth */
function newLine(depth) {
  return "\n" + "  ".repeat(Math.min(Math.max(depth, 0), DEEPEST));
}

/** @param {string} text */
function indentJson(text) {
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  let depth = 0;
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") {
      return token + newLine(++depth);
    }
    if (token === "}" || token === "]") {
      return newLine(--depth) + token;
    }
    return token === "," ? token + newLine(depth) : token === ":" ? ": " : token.trim();
  });
}

/** @param {string} text */
function indentXml(text) {
  let depth = 0;
  let laid = "";
  let isInLine = false;
  // Each alternative matches to the end if it must, so that broken markup takes linear time.
  const tokens = /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<[^>]*>?|[^<]+/gs;
  for (const [token] of text.matchAll(tokens)) {
    if (token.startsWith("</")) {
      --depth;
      laid += (isInLine ? "" : newLine(depth)) + token;
      isInLine = false;
    } else if (token.startsWith("<") && !token.startsWith("<![")) {
      laid += newLine(depth) + token;
      isInLine = !/^<[?!]/.test(token) && !token.endsWith("/>");
      depth += isInLine ? 1 : 0;
    } else if (token.trim() !== "") {
      laid += token;
    }
  }
  return depth === 0 ? laid.trimStart() : undefined;
}

/**
 * @param {string} text
 * @returns {[language: string, laidOut: string] | undefined} Nothing unless it is JSON or XML.
 */
export function indented(text) {
  const trimmed = text.trim();
  const isXml = trimmed.startsWith("<") && trimmed.endsWith(">");
  const laid = isXml ? indentXml(trimmed) : /^[{[]/.test(trimmed) && indentJson(trimmed);
  return laid ? [isXml ? "XML" : "JSON", laid] : undefined;
}
