// Sets of elements as NumPy subscripts, by the same rules as `slices` in vizkit/analysis/words.py.

/** Evenly spaced runs. Two numbers are a run only if they are neighbours. @param {number[]} numbers */
function runs(numbers) {
  const found = [];
  for (let start = 0; start < numbers.length; ) {
    let end = start + 1;
    const step = end < numbers.length ? numbers[end] - numbers[start] : 1;
    while (end < numbers.length && numbers[end] - numbers[end - 1] === step) end++;
    if (end - start < (step === 1 ? 2 : 3)) {
      found.push(`${numbers[start]}`);
      start++;
    } else {
      found.push(`${numbers[start]}:${numbers[end - 1] + 1}${step > 1 ? `:${step}` : ""}`);
      start = end;
    }
  }
  return found;
}

/** Sorted indices as a few subscripts that hold exactly them, such as "0, 2:4, 1:15:2". @param {number[][]} indices @returns {string[]} */
export function slices(indices) {
  if (indices[0].length === 1) return runs(indices.map(([at]) => at));
  /** @type {Map<string, number[]>} */
  const firsts = new Map();
  for (let start = 0, end = 0; start < indices.length; start = end) {
    const [first] = indices[start];
    while (indices[end]?.[0] === first) end++;
    for (const subscript of slices(indices.slice(start, end).map((index) => index.slice(1)))) {
      if (!firsts.has(subscript)) firsts.set(subscript, []);
      firsts.get(subscript)?.push(first);
    }
  }
  return [...firsts].flatMap(([subscript, numbers]) => runs(numbers).map((run) => `${run}, ${subscript}`));
}

/** The smallest box that holds some indices, as a subscript. @param {number[][]} indices */
export function bounding(indices) {
  const spans = indices[0].map((first, axis) => {
    const low = indices.reduce((least, index) => Math.min(least, index[axis]), first);
    const high = indices.reduce((most, index) => Math.max(most, index[axis]), first);
    return low === high ? `${low}` : `${low}:${high + 1}`;
  });
  return spans.join(", ");
}
