// What a script adds to a page that is already whole without one.

const PNG_ZOOM = 3; // 300 dots an inch, at about the size on the screen

// `save` takes a file's name and its Blob. With none, figures get no buttons.
function enliven(main, save) {
  main.classList.add("live");
  for (const section of main.querySelectorAll("details.folded")) section.open = false;
  for (const form of main.querySelectorAll("form.planner")) new PlannerForm(form);
  const chooser = main.querySelector("#outcome");
  if (chooser) chooseOutcomes(chooser, main.querySelectorAll(".outcome"));
  if (save) main.querySelectorAll("figure").forEach((figure) => offerToSave(figure, save));
}

function chooseOutcomes(chooser, outcomes) {
  const show = () => {
    outcomes.forEach((outcome, place) => outcome.classList.toggle("unchosen", place !== chooser.selectedIndex));
  };
  chooser.addEventListener("change", show);
  show();
}

// Paper cannot be unfolded.
function unfoldForPrinting() {
  let closed = [];
  addEventListener("beforeprint", () => {
    closed = [...document.querySelectorAll("details.printed:not([open])")];
    for (const section of closed) section.open = true;
  });
  addEventListener("afterprint", () => {
    for (const section of closed) section.open = false;
  });
}

function offerToSave(figure, save) {
  const caption = document.createElement("figcaption");
  caption.append("Save as");
  for (const [ending, fileOf] of Object.entries({ svg: svgFile, png: pngFile })) {
    const button = document.createElement("button");
    button.type = "button";
    button.textContent = ending.toUpperCase();
    button.ariaLabel = `Save as ${button.textContent}: ${figure.dataset.title}`;
    button.addEventListener("click", async () => {
      save(`${figure.dataset.name}.${ending}`, await fileOf(figure.querySelector("svg")));
    });
    caption.append(button);
  }
  figure.append(caption);
}

// The page's styles stay behind, so a saved figure is dark on white in any theme.
function svgFile(svg) {
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

async function pngFile(svg) {
  const picture = new Image();
  picture.src = await dataAddress(svgFile(svg));
  await picture.decode();
  const canvas = document.createElement("canvas");
  canvas.width = PNG_ZOOM * picture.width;
  canvas.height = PNG_ZOOM * picture.height;
  canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

function dataAddress(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsDataURL(file);
  });
}

function download(name, file) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(file);
  link.click();
}
