// Numbers, times and bytes as text.

const whole = new Intl.NumberFormat("en");

/** @param {number} number */
export function count(number) {
  return whole.format(number);
}

/** @param {number | undefined} perSecond */
export function rate(perSecond) {
  if (perSecond === undefined) {
    return "–";
  }
  return perSecond > 0 && perSecond < 10 ? perSecond.toFixed(1) : count(Math.round(perSecond));
}

/** @param {number | null} seconds */
export function age(seconds) {
  if (seconds === null) {
    return "–";
  }
  /** @type {[number, string][]} */
  const units = [
    [86400, "d"],
    [3600, "h"],
    [60, "min"],
  ];
  const [size, unit] = units.find(([size]) => seconds >= 2 * size) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit}`;
}

/** @param {number} milliseconds */
export function moment(milliseconds) {
  return new Date(milliseconds).toISOString().slice(0, 19).replace("T", " ");
}

/** An application may have written anything in these. @param {string} date @param {string} time */
export function putMoment(date, time) {
  return (date + time).replace(/^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)\d\d$/, "$1-$2-$3 $4:$5:$6");
}

/**
 * Spells out the characters that would be invisible, or would reorder their neighbours. Those that
 * join or style an emoji are left to do so.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(
    /[^\P{Cc}\t\r\n]|(?!(?:\u200D|\uFE0F)(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?.))\p{DI}/gu,
    (character) => {
      return `‹U+${Number(character.codePointAt(0)).toString(16).toUpperCase().padStart(4, "0")}›`;
    },
  );
}

/** @param {string} digits */
export function hexadecimalLines(digits) {
  return (digits.match(/.{1,32}/g) ?? [])
    .map((line, number) => {
      const bytes = line.match(/../g) ?? [];
      const letters = bytes.map((byte) => String.fromCharCode(parseInt(byte, 16))).join("");
      const offset = (16 * number).toString(16).padStart(4, "0");
      return `${offset}  ${bytes.join(" ").padEnd(47)}  ${letters.replace(/[^ -~]/g, ".")}`;
    })
    .join("\n");
}
