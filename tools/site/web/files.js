// Files that a page needs only later. tools/static_book/record.py writes them.

/** A page from file:// cannot fetch, so each file is a script that hands over its content.
 * @type {Map<string, Promise<any>>} */
const files = new Map();

/** The address of a file of the site. @type {(path: string) => string} */
export const onSite = (path) => document.documentElement.dataset.root + path;

/** @param {string} url @param {string} failure What to say if it does not come. */
export function load(url, failure) {
  const loading =
    files.get(url) ??
    new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: url, hand: resolve });
      script.onerror = () => {
        files.delete(url);
        reject(new Error(failure));
      };
      document.head.append(script);
    });
  files.set(url, loading);
  return loading;
}
