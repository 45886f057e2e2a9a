// The squarified treemap layout of Bruls, Huizing and van Wijk.

/** A box `{x, y, width, height}` for each size, in order, that together fill `box`. */
export function squarify(sizes, box) {
  const scale = (box.width * box.height) / sum(sizes);
  const areas = sizes.map((size) => size * scale);
  const boxes = [];
  let { x, y, width, height } = box;
  while (areas.length) {
    const upright = width >= height;
    const side = upright ? height : width;
    const strip = areas.splice(0, stripLength(areas, side));
    const thickness = sum(strip) / side;
    let offset = 0;
    for (const length of strip.map((area) => area / thickness)) {
      boxes.push(
        upright
          ? { x, y: y + offset, width: thickness, height: length }
          : { x: x + offset, y, width: length, height: thickness },
      );
      offset += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return boxes;
}

/** A strip takes areas for as long as that makes its boxes more square. */
function stripLength(areas, side) {
  const worstRatio = (length) => {
    const strip = areas.slice(0, length);
    const thickness = sum(strip) / side;
    return Math.max(...strip.map((area) => Math.max(area / thickness ** 2, thickness ** 2 / area)));
  };
  let length = 1;
  while (length < areas.length && worstRatio(length + 1) <= worstRatio(length)) length += 1;
  return length;
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
