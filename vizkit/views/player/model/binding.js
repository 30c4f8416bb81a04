/**
 * Keep a widget's `cursor` (an event index) and `selection` in step with the player. Returns the undoing.
 * @param {import("./cursor.js").Cursor} cursor
 * @param {import("./types.js").WidgetModel} model
 */
export function bind(cursor, model) {
  const { scene } = cursor;
  const events = scene.columns["steps.event"];
  let [event, selection] = [-1, "null"];
  const remember = () => {
    [event, selection] = [events[cursor.step], JSON.stringify(cursor.selection)];
  };
  let pulling = false;

  function pull() {
    pulling = true;
    if (model.get("cursor") !== event) cursor.seek(scene.stepOfEvent(model.get("cursor")));
    const chosen = model.get("selection");
    cursor.update({ selection: chosen && { tensor: chosen[0], index: chosen[1] } });
    remember();
    pulling = false;
  }

  function push() {
    if (pulling || (events[cursor.step] === event && JSON.stringify(cursor.selection) === selection)) return;
    remember();
    const chosen = cursor.selection;
    pulling = true;
    model.set("cursor", event);
    model.set("selection", chosen && [chosen.tensor, chosen.index]);
    pulling = false;
    model.save_changes();
  }

  const follow = () => pulling || pull();
  const names = ["change:cursor", "change:selection"];
  pull();
  cursor.listeners.add(push);
  for (const name of names) model.on(name, follow);
  return () => {
    cursor.listeners.delete(push);
    cursor.seek(cursor.step);
    for (const name of names) model.off(name, follow);
  };
}
