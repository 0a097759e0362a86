// An explorer that Python draws, played from the states that tools/record.py stored.

/** A page from file:// cannot fetch, so each file is a script that hands over its content.
 * @type {Map<string, Promise<any>>} */
const files = new Map();

/** @param {string} url */
function load(url) {
  const loading =
    files.get(url) ??
    new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: url, hand: resolve });
      script.onerror = () => {
        files.delete(url);
        reject(new Error("This picture could not be loaded. Check the network, and move again."));
      };
      document.head.append(script);
    });
  files.set(url, loading);
  return loading;
}

/** Answer each move with a frame, as the kernel would. A file holds the sweep of the first control,
 * and is named by the positions of the others. @param {Model} model @param {string} folder */
export function playRecording(model, folder) {
  const [first, ...others] = model.get("controls").map((control) => control.name);
  model.on("change:values", async () => {
    const values = model.get("values");
    try {
      const sweep = await load(
        `${folder}/${["at", ...others.map((name) => values[name])].join("-")}.js`,
      );
      const backdrop = await load(`${folder}/${sweep.backdrop}.js`);
      if (values !== model.get("values")) return;
      model.set("problem", "");
      model.set("backdrop", backdrop);
      model.set("frame", sweep.frames[values[first]]);
    } catch (error) {
      if (values === model.get("values"))
        model.set("problem", /** @type {Error} */ (error).message);
    }
  });
}
