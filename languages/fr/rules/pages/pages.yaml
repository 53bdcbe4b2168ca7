# Model-translated from rules/pages/pages.yaml.

opening: |
  Vous répondez à une enquête, page par page. Chaque élément auquel répondre porte un numéro entre crochets.
  Répondez à ceux de la dernière page, en JSON : {{"answers": [{{"id": "1", "answer": ["..."]}}]}}
  Une réponse est une liste qui contient le libellé exact d'une option, un nombre ou votre propre texte. Elle ne compte plusieurs éléments
  que si plusieurs réponses sont possibles, et aucun si vous laissez la réponse vide.
opening_singly: Vous répondez à une enquête. Répondez à la dernière question ci-dessous.
page: "--- Page {number} ---"
answer_now: "Répondez maintenant à ce qui suit : {ids}."
span: "{first} à {last}"
answered: "Vos réponses :\n{answers}"
blank: (laissé vide)
unusable: (pas de réponse)
given: "Votre réponse : {answer}"

each: "Pour chacun des éléments {ids} :"
choose_least: "Nombre minimal de réponses à choisir : {least}."
choose_most: "Nombre maximal de réponses à choisir : {most}."
alone: "Si vous choisissez {option}, ne choisissez rien d'autre."
write_least: Écrivez au moins {least} caractères.
write_most: Écrivez au maximum {most} caractères.
optional: Vous pouvez laisser la réponse vide.
not_applicable: Laissez la réponse vide si la question ne vous concerne pas.
beside: "Ne remplissez le champ situé à côté de {option} que si vous avez choisi cette réponse."
beside_row: "Le champ situé à côté de {option}."
total: "Le total de ces éléments doit être égal à {total} : {ids}."
ranks: "Classez ces éléments, 1 étant le premier, en n'utilisant chaque rang qu'une fois : {ids}."
line_total: "Selon la question, le total de chaque ligne ou bien de chaque colonne doit être égal à {total} : {ids}."
line_ranks: "Selon la question, classez dans chaque ligne ou bien dans chaque colonne, à partir de 1, en n'y utilisant chaque rang qu'une fois : {ids}."
default: "La réponse préremplie est : {answer}. Vous pouvez la conserver ou la modifier."
ValidEmail: Indiquez une adresse électronique.
ValidZip: Indiquez un code postal.
ValidPhone: Indiquez un numéro de téléphone.
ValidDate: Indiquez une date.
ValidTextOnly: N'utilisez pas de chiffres.

described: "[Image : {text}]"
described_media: "[Enregistrement ou page intégrée : {text}]"
picture: "[Image {code}]"
missing_picture: "[Il manque une image ici.]"
missing: "[Il manque un élément ici.]"

# Only a forecaster reads this, of a design that varies a factor within subjects.
any_order: Les mêmes personnes répondent à toutes ces questions. Celles qui ne diffèrent que par un détail sont posées dans un ordre aléatoire.
varies: "[Cette partie varie selon les personnes. L'une d'elles reçoit :]\n{text}"
also_asked: "[Elles répondent aussi à ceci :]\n{text}"
