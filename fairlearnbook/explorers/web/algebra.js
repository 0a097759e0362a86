// The linear algebra that the scenes need. A matrix is a list of columns, and angles are in degrees.

export const DEGREE = Math.PI / 180;

/** @type {(angle: number) => Vector} */
export const unit = (angle) => [Math.cos(angle * DEGREE), Math.sin(angle * DEGREE)];

/** @type {(x: number, y: number) => number} */
export const heading = (x, y) => Math.atan2(y, x) / DEGREE;

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.reduce((sum, entry, i) => sum + entry * b[i], 0);

/** @type {(a: Vector) => number} */
export const norm = (a) => Math.sqrt(dot(a, a));

/** @type {(factor: number, a: Vector) => Vector} */
export const scale = (factor, a) => a.map((entry) => factor * entry);

/** a + factor × b. @type {(a: Vector, b: Vector, factor?: number) => Vector} */
export const add = (a, b, factor = 1) => a.map((entry, i) => entry + factor * b[i]);

/** @type {(a: Vector) => Vector} */
export const normalise = (a) => {
  const length = Math.hypot(...a) || 1; // which cannot overflow, as the squares in norm can
  return a.map((entry) => entry / length);
};

/** The product Aw. @type {(A: Matrix, w: Vector) => Vector} */
export const combine = (A, w) => A[0].map((_, i) => A.reduce((sum, a, j) => sum + a[i] * w[j], 0));

/** The shadow of a in the span of an orthonormal Q. @type {(Q: Matrix, a: Vector) => Vector} */
export const shadow = (Q, a) => Q.reduce((sum, q) => add(sum, q, dot(q, a)), scale(0, a));

/** The whole numbers from first to last. @type {(first: number, last: number) => number[]} */
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The angle from a to the span of an orthonormal Q. @type {(Q: Matrix, a: Vector) => number} */
export const angleTo = (Q, a) => {
  const inside = shadow(Q, a);
  return heading(norm(inside), norm(add(a, inside, -1)));
};

/** Rounding alone can leave this much of a unit vector. */
const NOISE = 1e-14;

/** A basis of span A, by Gram–Schmidt. It is done twice over, since once is not accurate.
 * @param {Matrix} A */
export function orthonormal(A) {
  /** @type {Matrix} */
  const Q = [];
  for (let a of A.map(normalise)) {
    for (const _ of [1, 2]) a = add(a, shadow(Q, a), -1);
    if (norm(a) > NOISE) Q.push(normalise(a));
  }
  return Q;
}

/** The SVD by Jacobi's method: turn pairs of columns until all are perpendicular. It returns the
 * columns of AV, longest first, whose lengths are the singular values. B is turned with A.
 * @param {Matrix} A @param {Matrix} B */
export function straighten(A, B = A) {
  const columns = A.map((a, j) => [a, B[j]]);
  for (const _sweep of range(1, 12)) {
    for (const [j, p] of columns.entries()) {
      for (const q of columns.slice(j + 1)) {
        const [a, b] = [p[0], q[0]];
        if (Math.abs(dot(a, b)) <= NOISE * norm(a) * norm(b)) continue;
        const [c, s] = unit(heading(dot(a, a) - dot(b, b), 2 * dot(a, b)) / 2);
        for (const k of [0, 1]) {
          [p[k], q[k]] = [combine([p[k], q[k]], [c, s]), combine([p[k], q[k]], [-s, c])];
        }
      }
    }
  }
  return columns.sort((p, q) => norm(q[0]) - norm(p[0]));
}

/** The canonical angles of span A and span B, ascending, each with its vectors f and g.
 * @type {(A: Matrix, B: Matrix) => {theta: number, f: Vector, g: Vector}[]} */
export function principalPairs(A, B) {
  const [P, Q] = [orthonormal(A), orthonormal(B)];
  if (P.length < Q.length) return principalPairs(B, A).map((p) => ({ ...p, f: p.g, g: p.f }));
  const shadows = Q.map((q) => shadow(P, q));
  const pairs = straighten(shadows, Q);
  // A g at 90° has no shadow. Its f is any direction of span A that is still free.
  const fs = orthonormal([...pairs.map(([s]) => s).filter((s) => norm(s) > NOISE), ...P]);
  return pairs.map(([, g], i) => ({ theta: angleTo(P, g), f: fs[i], g }));
}

/** Equation (8), for a pair at the angle theta. @param {number} theta @param {number} allowed */
export function turn(theta, allowed) {
  const alpha = Math.min(theta, allowed);
  const [[sigma, sinTheta], [gamma, sinAlpha]] = [unit(theta), unit(alpha)];
  const rho = alpha < theta ? sinAlpha / sinTheta : 1;
  return { alpha, sigma, gamma, rho, onF: gamma - rho * sigma };
}
