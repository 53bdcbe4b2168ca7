# Model-translated from rules/forecast/prompt.yaml.

system: >-
  Vous êtes spécialiste des enquêtes par questionnaire et des sciences sociales expérimentales. Vous prévoyez la façon dont de vraies
  personnes répondent aux questionnaires, et l'on vous juge sur la proximité de vos prévisions avec les résultats d'une grande enquête bien menée.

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

  Répondez uniquement en JSON, sous la forme {{"forecasts": [{{"id": "...", "numbers": [...]}}]}}, avec une entrée pour chacun des identifiants ci-dessous.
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

versions: Chaque personne interrogée reçoit l'une de ces versions au hasard et n'a jamais connaissance des autres.
version: "<version nom=\"{name}\">\n{text}\n</version>"
nothing_read: (Ces personnes ne lisent rien avant les questions.)
only_version: "Tout le monde lit d'abord ceci :\n\n<texte>\n{text}\n</texte>"
question: "<question nom=\"{name}\">\n{text}\n\n{answers}\n</question>"
own_wording: "Question {name} dans cette version : {text}"
worded_by_version: (Chaque version a sa propre formulation, donnée plus haut.)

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
both_doubts: "2 nombres : votre incertitude{units} sur l'écart entre deux versions, puis sur le niveau d'une seule version"
level_doubt: "1 nombre : votre incertitude{units} sur le niveau des réponses"
own_units: " (dans l'unité de la moyenne des réponses, et non en points)"

everyone: "adultes francophones"
subjects: un grand groupe d'adultes aux profils variés
group: "{population}, et parmi ces personnes uniquement le groupe suivant : {group}"
pack: "personnes réparties comme suit : {margins}"
