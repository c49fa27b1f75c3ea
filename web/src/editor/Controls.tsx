import { useSignal } from "@preact/signals";
import { ask, latestOnly } from "../python/client";
import type { Control, Slider } from "../python/protocol";
import { change, controls, description, edit, setOption, work } from "./state";

const IN_SIGHT = ["view", "highlight", "counts", "theme", "language", "reverse", "steps"];
const SUGGESTED_COUNTS = ["auto", "100", "1000", "100,000 people"];

export function Controls() {
  const { presets = [], hasVariants = false } = description.value ?? {};
  const names = [...IN_SIGHT, ...(hasVariants ? ["variant"] : [])];
  const others = controls.value.filter(({ name }) => !names.includes(name));
  const inUse = others.filter(({ name }) => name in work.value.options).length;
  return (
    <div class="controls">
      {names.flatMap((name) => controls.value.filter((control) => control.name === name)).map(field)}
      <button type="button" class="quiet opens" popovertarget="more" hidden={!others.length}>
        More{inUse > 0 && ` (${inUse})`}
      </button>
      <div id="more" class="menu" popover="auto">
        <div class="fields">
          {others.filter((control) => typeof control.default !== "boolean").map(field)}
        </div>
        <div class="fields">
          {others.filter((control) => typeof control.default === "boolean").map(field)}
        </div>
        <div class="presets">
          {presets.map(({ name, options }) => (
            <button type="button" onClick={() => change({ options })}>
              {name}
            </button>
          ))}
          <button type="button" class="quiet" onClick={() => change({ options: {} })}>
            Reset all
          </button>
        </div>
      </div>
    </div>
  );
}

function field({ name, choices, default: usual }: Control) {
  const value = work.value.options[name] ?? "";
  const caption = <span>{name.charAt(0).toUpperCase() + name.slice(1).replace("-", " ")}</span>;
  const set = ({ currentTarget }: { currentTarget: { value: string } }) =>
    setOption(name, currentTarget.value);
  if (typeof usual === "boolean") {
    const isOn = value ? /^(true|yes|on)$/i.test(value) : usual;
    return (
      <label key={name} class="flag">
        <input
          type="checkbox"
          checked={isOn}
          onChange={() => setOption(name, isOn === usual ? `${!isOn}` : "")}
        />
        {caption}
      </label>
    );
  }
  const suggestions = { highlight: description.value?.queries, counts: SUGGESTED_COUNTS }[name];
  return (
    <label key={name} class={`field ${name}`} for={name}>
      {caption}
      {choices ? (
        <select id={name} value={value === usual ? "" : value} onChange={set}>
          <option value="">{`${usual ?? "auto"}`}</option>
          {choices
            .filter((choice) => choice !== usual)
            .map((choice) => (
              <option>{choice}</option>
            ))}
        </select>
      ) : (
        <input
          id={name}
          value={value}
          onInput={set}
          list={`${name}-list`}
          placeholder={suggestions && "none"}
        />
      )}
      <datalist id={`${name}-list`}>
        {suggestions?.map((text) => (
          <option value={text} />
        ))}
      </datalist>
    </label>
  );
}

export function Sliders() {
  return (
    <div class="sliders">
      {description.value?.sliders.map((slider) => (
        <Range key={slider.name} slider={slider} />
      ))}
    </div>
  );
}

const inTurn = latestOnly();

function Range({ slider }: { slider: Slider }) {
  // While it is in use it keeps its stops and its own value, since the text lags behind.
  const held = useSignal<Slider | undefined>(undefined);
  const { name, value, stops } = held.value ?? slider;
  const move = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const text = stops[currentTarget.valueAsNumber] as string;
    held.value = { name, stops, value: text };
    if (slider.option) setOption(slider.option, text);
    else inTurn(() => edit((work) => ask("changeConstant", { work, name, text })));
  };
  return (
    <label>
      <span>{name}</span>
      <input
        type="range"
        max={stops.length - 1}
        value={stops.indexOf(value)}
        aria-valuetext={value}
        onInput={move}
        onBlur={() => (held.value = undefined)}
      />
      <b>{value}</b>
    </label>
  );
}
