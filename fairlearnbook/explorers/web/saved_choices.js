// Keeps the form's choices in the notebook's metadata, which outlasts the kernel and the outputs.
// Its Python half is own_data/form/saved_choices.py.

const METADATA_KEY = "fairlearnbook_form";

/** @param {{model: SavedChoicesModel}} context */
export function saveChoices({ model }) {
  const notebook = model.widget_manager?.context?.model;
  if (!notebook?.getMetadata) return; // only JupyterLab and Notebook 7 give access to the notebook
  model.set("earlier", { ...notebook.getMetadata(METADATA_KEY) });
  model.save_changes();
  model.on("change:current", () => {
    const choices = { ...notebook.getMetadata(METADATA_KEY), ...model.get("current") };
    notebook.setMetadata(METADATA_KEY, choices);
  });
}
