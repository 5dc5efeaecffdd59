// Where spaces go when the rules give no `x` and `y`: as far apart on the page as they are on the map.

let cached = { key: null, places: null };

function distances(count, edges) {
  const near = Array.from({ length: count }, () => []);
  for (const [a, b] of edges) (near[a].push(b), near[b].push(a));
  const rows = near.map((_, start) => {
    const row = Array(count).fill(Infinity);
    const queue = [start];
    row[start] = 0;
    for (const at of queue)
      for (const next of near[at]) if (row[next] === Infinity) ((row[next] = row[at] + 1), queue.push(next));
    return row;
  });
  const longest = rows.flat().reduce((most, steps) => (Number.isFinite(steps) ? Math.max(most, steps) : most), 1);
  return rows.map((row) => row.map((steps) => (Number.isFinite(steps) ? steps : longest / 2 + 1.5)));
}

/** Stress majorisation from a circle, then turned so that its long side lies across the page. */
function relax(count, edges) {
  const wanted = distances(count, edges);
  const radius = Math.sqrt(count);
  const points = wanted.map((_, at) => [
    radius * Math.cos((at * 2 * Math.PI) / count),
    radius * Math.sin((at * 2 * Math.PI) / count),
  ]);
  for (let round = Math.min(200, 2e7 / count ** 2); round > 0; round--) {
    points.forEach((point, a) => {
      let [x, y, total] = [0, 0, 0];
      points.forEach((other, b) => {
        if (a === b) return;
        const apart = Math.hypot(point[0] - other[0], point[1] - other[1]) || 0.01;
        const weight = wanted[a][b] ** -2;
        x += weight * (other[0] + (wanted[a][b] * (point[0] - other[0])) / apart);
        y += weight * (other[1] + (wanted[a][b] * (point[1] - other[1])) / apart);
        total += weight;
      });
      if (total) [point[0], point[1]] = [x / total, y / total];
    });
  }
  const mean = (value) => points.reduce((sum, point) => sum + value(point), 0) / count;
  const [cx, cy] = [mean((p) => p[0]), mean((p) => p[1])];
  const angle =
    Math.atan2(
      2 * mean(([x, y]) => (x - cx) * (y - cy)),
      mean(([x, y]) => (x - cx) ** 2 - (y - cy) ** 2),
    ) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return points.map(([x, y]) => [x * cos + y * sin, y * cos - x * sin]);
}

export const isPlaced = (space) => Number.isFinite(space.hints.x) && Number.isFinite(space.hints.y);

/** Each space's [x, y], by name. */
export function placesOf(spaces, paths) {
  if (spaces.every(isPlaced)) return new Map(spaces.map((space) => [space.name, [space.hints.x, space.hints.y]]));
  const names = spaces.map((space) => space.name);
  const key = JSON.stringify([names, paths]);
  if (cached.key !== key) {
    const points = relax(
      names.length,
      paths.map((path) => path.map((name) => names.indexOf(name))),
    );
    cached = { key, places: new Map(names.map((name, at) => [name, points[at]])) };
  }
  return cached.places;
}
