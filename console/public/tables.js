// The MQI's names and MQSC's attributes, which the build takes from spec/.

/**
 * @typedef {{keyword: string, type: string, limit: string, access: string, effect: string,
 *   words: string[]}} Attribute
 * @typedef {{family: string, template: string, attributes: Attribute[]}} Kind
 */

/**
 * @type {{kinds: Record<string, Kind>, constants: Record<string, Record<string, number>>,
 *   reasons: Record<number, {name: string, meaning?: string, cure?: string} | undefined>}}
 */
export const tables = await (await fetch("tables.json")).json();

/** Such as `2033 MQRC_NO_MSG_AVAILABLE`. @param {string} group @param {number} number */
export function named(group, number) {
  const own = Object.entries(tables.constants[group] ?? {}).find(([, value]) => value === number);
  return `${number} ${own?.[0] ?? (group === "MQAT" ? "" : (tables.reasons[number]?.name ?? ""))}`;
}

/** What a reason code means, and what to do about it. @param {number} number */
export function advice(number) {
  const { meaning = "", cure = "-" } = tables.reasons[number] ?? {};
  return cure === "-" ? meaning : `${meaning} ${cure}`;
}
