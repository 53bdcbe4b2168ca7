# Model-translated from rules/forecast/prompt.yaml.

system: "Vous êtes spécialiste des enquêtes par questionnaire et des sciences sociales expérimentales. Vous prévoyez ce que de vraies personnes disent et font dans des études, et l'on vous juge sur la proximité de vos prévisions avec les résultats d'une grande étude bien menée."

prompt: |
  Prévoyez les résultats d'une étude. Population interrogée : {population}.{date}{setting}

  {design}

  Comment procéder :
  - Indiquez ce que font réellement les personnes interrogées, et non ce qu'elles devraient faire. Certaines lisent en diagonale, beaucoup
    s'en tiennent à leur opinion de départ et, dans l'ensemble, elles utilisent toute l'échelle.{comparison}
  - Indiquez ensuite votre incertitude pour chaque question : la racine de l'erreur quadratique moyenne que vous vous attendez à commettre par
    rapport à ce que donnerait un très grand échantillon. Elle s'exprime en points sur 100 : en points de pourcentage d'une réponse ou, pour
    une échelle, en points d'une moyenne allant de 0 à une extrémité à 100 à l'autre. Certaines études sont bien plus difficiles à prévoir
    que d'autres : jugez donc celle-ci en particulier.

  Raisonnez d'abord, en 150 mots au plus : ce que la manipulation change pour une personne qui lit vite, ce que des études
  semblables ont trouvé lorsqu'elles ont été répétées sur de grands échantillons, et ce que cela implique ici.

  Répondez uniquement en JSON, sous la forme {{"reasoning": "...", "forecasts": [{{"id": "...", "numbers": [...]}}]}}, avec une entrée pour chacun des identifiants ci-dessous.
  Les pourcentages suivent l'ordre dans lequel les réponses sont présentées. Donnez une décimale si cela est utile, avec un point décimal.
  {lines}
date: " Date de la collecte : {date}."
setting: " Cadre de l'étude : {setting}"
no_setting: " Il s'agit d'une enquête par questionnaire, sauf indication contraire dans ses textes."
comparison: |2

  - Ce sont les écarts entre versions qui comptent le plus. Déterminez d'abord la réponse typique, puis de combien chaque version
    la déplace chez une personne qui n'en a vu aucune autre.
  - Un message, un cadrage ou un léger changement de formulation déplace rarement une opinion établie de plus de quelques points sur 100.
    Un changement portant sur les faits mêmes qui sont jugés peut modifier fortement les réponses.

versions: "Chaque personne interrogée reçoit au hasard l'une des versions {names} et n'a jamais connaissance des autres. Voici l'étude, dans l'ordre où elle est présentée. Tout le monde lit un <texte>, et seules les versions qu'elle nomme lisent une <version>."
no_versions: "Voici l'étude, dans l'ordre où elle est présentée."
text: "<texte>\n{text}\n</texte>"
nothing_read: "(Rien ici.)"
question: "[Question {name}] {text}"
also_asked: "[Également demandé] {text}"
for_some: "(Certaines personnes sautent ceci, selon leurs réponses précédentes.)"
for_those: "(Parmi les personnes qui répondent à « {question} », ceci ne concerne que celles qui disent {answers}.)"
screens: "(Des personnes sont écartées selon cette réponse. Celles qui disent {answers} continuent.)"
one_person: "Une partie varie entre les personnes d'une même version, par hasard ou selon leurs réponses : les items reçus, leur ordre ou les mots insérés. Voici ce qu'une personne a vu. Faites votre prévision pour toutes."
part: "[Partie de la question {name}] {text}"
same_answers: "(Mêmes réponses.)"
reversed: "On compte {total} moins ce nombre."
score: "[Question {name}] Elle n'est posée à personne. C'est le score d'une personne{range} : {times}la moyenne des nombres des parties auxquelles elle a répondu."
times: "{count} fois "
share_score: "[Question {name}] Elle n'est posée à personne. C'est le nombre associé à la réponse qu'une personne a donnée à sa partie. Les réponses sont, dans l'ordre, 1 et 0."
version: "<version nom=\"{name}\">\n{text}\n</version>"

shares: "Les personnes interrogées choisissent une seule de ces réponses :\n{answers}"
amounts: "Les personnes interrogées indiquent un nombre{range}. Rattachez chaque nombre à la plus proche de ces valeurs :\n{answers}"
combinations: "Les personnes interrogées voient ces réponses et cochent toutes celles qui s'appliquent :\n{options}\n\nVoici les combinaisons possibles :\n{answers}"
each: "Les personnes interrogées cochent toutes les réponses qui s'appliquent :\n{answers}"
tenths: Les personnes interrogées indiquent un nombre{range}.
from: ", au minimum {min}"
up_to: ", au maximum {max}"
line: "{id} : {place}question {question}, indiquez {numbers}"
place: "version {name}, "
shares_numbers: "{count} pourcentages dont la somme vaut 100"
each_numbers: "{count} pourcentages : pour chaque réponse, la part des personnes qui la choisissent"
tenths_numbers: "{count} valeurs{range}, par ordre croissant : le 5e centile des réponses, le 15e, et ainsi de suite jusqu'au 95e"
difference_numbers: "1 nombre : sa moyenne moins celle de la version {name}{units}"
share_difference_numbers: "1 nombre : son pourcentage de \"{answer}\" moins celui de la version {name}"
in_points: ", en points sur 100, où \"{low}\" vaut 0 et \"{high}\" vaut 100"
within_doubts: "2 nombres : votre incertitude{units} sur l'écart entre deux des questions {names} ou deux versions, puis sur un seul niveau"
both_doubts: "2 nombres : votre incertitude{units} sur l'écart entre deux versions, puis sur le niveau d'une seule version"
level_doubt: "1 nombre : votre incertitude{units} sur le niveau des réponses"
own_units: " (dans l'unité de la moyenne des réponses, et non en points)"

everyone: "adultes francophones"
subjects: un grand groupe d'adultes aux profils variés
group: "{population}, et parmi ces personnes uniquement le groupe suivant : {group}"
pack: "personnes réparties comme suit : {margins}"
