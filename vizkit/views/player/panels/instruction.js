/** @import {Panel, Stage} from "../model/types.js" */
import { begin, measure } from "../draw/canvas.js";
import { make, section, setText } from "../draw/dom.js";
import { scalarText } from "../model/values.js";
import { paintHits } from "./hits.js";
import { Lanes } from "./lanes.js";
import { paintStations } from "./stations.js";

/** The current instruction: its name, its parameters and what it does to each lane. @param {Stage} stage @returns {Panel} */
export function instruction(stage) {
  const [name, params] = [make("code"), make("span", { class: "detail" })];
  const canvas = make("canvas", { role: "img", "aria-label": "The instruction's lanes" });
  const lanes = new Lanes(stage);
  let [drawn, painted] = [-1, ""];
  canvas.onpointerdown = canvas.onpointermove = (event) => {
    if (!event.buttons) return;
    lanes.point(event.offsetX);
    stage.redraw();
  };
  return {
    element: section("instruction", "Instruction", [name, params], canvas),
    draw(step) {
      if (step.index !== drawn) lanes.chosen = null;
      drawn = step.index;
      const picture = [step.index, lanes.chosen, stage.theme.name, measure(canvas).width].join();
      if (picture === painted) return;
      painted = picture;
      setText(name, step.form.name);
      const scalar =
        step.form.scalar === null || step.form.kind === "scalar" ? [] : [`scalar=${scalarText(stage.scene, step)}`];
      params.title = [...scalar, ...step.form.params].join(" · ");
      setText(params, params.title);
      const { pen, width, height } = begin(canvas);
      if (step.form.stations) paintStations(pen, stage, step, step.form.stations, width, height);
      else if (step.form.kind === "scalar") paintHits(pen, stage, step, width, height);
      else if (step.accesses.length) lanes.draw(pen, step, width, height);
    },
  };
}
