/**
 * Keep a widget's `cursor` (an event index) and `selection` in step with the player. Returns the undoing.
 * @param {import("./cursor.js").Cursor} cursor
 * @param {import("./types.js").WidgetModel} model
 */
export function bind(cursor, model) {
  const { scene } = cursor;
  const events = scene.columns["steps.event"];
  const current = () => JSON.stringify([events[cursor.step], cursor.before, cursor.selection]);
  let agreed = current();
  let pulling = false;

  function pull() {
    pulling = true;
    const event = model.get("cursor");
    // A link in the browser sets `cursor` alone, so `_before` may be left over from the start.
    const start = [0, scene.header.summary.opening].find((step) => events[step] === event);
    const before = start !== undefined && Boolean(model.get("_before"));
    if (event !== events[cursor.step] || before !== cursor.before)
      cursor.update({ step: before ? start : scene.stepOfEvent(event), before, phase: 1, direction: 0 });
    const chosen = model.get("selection");
    cursor.update({ selection: chosen && { tensor: chosen[0], index: chosen[1] } });
    agreed = current();
    pulling = false;
  }

  function push() {
    if (pulling || current() === agreed) return;
    agreed = current();
    const chosen = cursor.selection;
    pulling = true;
    model.set("cursor", events[cursor.step]);
    model.set("_before", cursor.before);
    model.set("selection", chosen && [chosen.tensor, chosen.index]);
    pulling = false;
    model.save_changes();
  }

  const follow = () => pulling || pull();
  const names = ["change:cursor", "change:_before", "change:selection"];
  pull();
  cursor.listeners.add(push);
  for (const name of names) model.on(name, follow);
  return () => {
    cursor.listeners.delete(push);
    cursor.update({ direction: 0, phase: 1 });
    for (const name of names) model.off(name, follow);
  };
}
