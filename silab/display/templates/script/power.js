// The chance that a study finds an effect, as in analyses/effects/power.py and stats/power.py. A test keeps them equal.
//
// `effect` is a `Sizable` of display/views.py. `aim` is what the reader takes to be true: the effect's `size`, the
// `error` of that size, and people's `sd`.

const Z_95 = 1.959963984540054;
const NODES = 400;

function normalDensity(z) {
  return Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
}

// By the series in Marsaglia (2004), Evaluating the normal distribution.
function normalBelow(z) {
  if (Math.abs(z) > 8) return z > 0 ? 1 : 0;
  let sum = z;
  for (let term = z, odd = 3; Math.abs(term) > 1e-16 * Math.abs(sum); odd += 2) {
    term *= (z * z) / odd;
    sum += term;
  }
  return 0.5 + sum * normalDensity(z);
}

// The mean of a function of a sample's sd, where the true sd is 1. It sums over the sd's logarithm.
function meanOverSampleSd(freedom, given) {
  const lowest = -20 / freedom - 6 / Math.sqrt(freedom);
  const highest = 5 / Math.sqrt(freedom);
  let sum = 0;
  let weights = 0;
  for (let node = 0; node <= NODES; node++) {
    const log = lowest + ((highest - lowest) * node) / NODES;
    const weight = Math.exp(freedom * (log - Math.expm1(2 * log) / 2));
    sum += weight * given(Math.exp(log));
    weights += weight;
  }
  return sum / weights;
}

// The tail of the noncentral t.
function tAbove(critical, freedom, shift) {
  return meanOverSampleSd(freedom, (sd) => normalBelow(shift - critical * sd));
}

const criticals = new Map();

// Of a two-sided t test, by Newton's method.
function criticalT(freedom, alpha) {
  const key = `${freedom} ${alpha}`;
  if (!criticals.has(key)) {
    let critical = Z_95;
    for (let step = Infinity; Math.abs(step) > 1e-9; critical += step) {
      const density = meanOverSampleSd(freedom, (sd) => sd * normalDensity(critical * sd));
      step = (tAbove(critical, freedom, 0) - alpha / 2) / density;
    }
    criticals.set(key, critical);
  }
  return criticals.get(key);
}

// Of a significant result with the forecast's sign, over all that the true effect may be.
function chanceByForecast(planner, effect, aim, people) {
  const counted = people * effect.reached;
  const critical = criticalT(Math.max(1, counted - effect.groups), effect.alpha);
  const se = Math.sqrt(varianceOf(planner, effect, aim) / counted);
  return normalBelow((Math.abs(aim.size) - critical * se) / Math.hypot(aim.error, se));
}

// Of the estimate in a study of one person. In a conjoint's pilot, what the level itself explains is taken out.
function varianceOf(planner, effect, aim) {
  let explained = 0;
  if (effect.profiles) {
    const byLevel = aim.size ** 2 / (effect.variance * effect.profiles);
    explained = Math.min(byLevel, planner.most_explained * aim.sd ** 2);
  }
  return (aim.sd ** 2 - explained) * effect.variance + effect.among_people;
}

function powerByPilot(planner, effect, aim, people) {
  const perGroup = Math.floor(people / effect.groups + 1e-9) - effect.spare;
  const compared = perGroup * effect.compared;
  const freedom = compared - effect.fitted;
  let critical = criticalT(freedom, effect.alpha);
  if (effect.widened && compared < planner.small_study) {
    const widening = (Z_95 * planner.unseen_skew) / (freedom + 1) / 2;
    critical *= widening + Math.hypot(widening, 1);
  }
  const shift = Math.abs(aim.size) / Math.sqrt(varianceOf(planner, effect, aim) / (perGroup * effect.groups));
  return tAbove(critical, freedom, shift) + tAbove(critical, freedom, -shift);
}

function studySize(effect, perGroup) {
  return Math.ceil((perGroup + effect.spare) * effect.groups - 1e-9);
}

function fewestPeople(effect) {
  return studySize(effect, effect.fewest);
}

// `people` is the whole study, and at least `fewestPeople`.
function chanceWith(planner, effect, aim, people) {
  return (planner.is_forecast ? chanceByForecast : powerByPilot)(planner, effect, aim, people);
}

// Null where no study has the planner's power.
function peopleNeeded(planner, effect, aim) {
  const isEnough = (perGroup) => chanceWith(planner, effect, aim, studySize(effect, perGroup)) >= planner.power;
  let low = effect.fewest;
  let high = effect.most;
  if (!isEnough(high)) return null;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (isEnough(middle)) high = middle;
    else low = middle + 1;
  }
  return studySize(effect, low);
}
