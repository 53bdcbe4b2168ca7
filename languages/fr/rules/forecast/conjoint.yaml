# Model-translated from rules/forecast/conjoint.yaml.

prompt: |
  Prévoyez les résultats d'une analyse conjointe. Population interrogée : {population}.{date}{setting}

  {design}

  Nombre de tâches de ce type par personne : {tasks}. Les profils ci-dessus ne sont qu'un exemple : chacun est tiré à nouveau, avec
  une modalité au hasard pour chacun de ces attributs.

  {attributes}

  Comment prévoir :
  - Indiquez la moyenne marginale de chaque modalité : le résultat moyen de tous les profils qui l'ont, quels que soient leurs
    autres traits et les profils présentés à côté.
  {outcomes}
  - Dites ce que font de vraies personnes, et non ce qu'elles devraient faire. Elles regardent peu d'attributs, certaines lisent en
    diagonale, et les goûts opposés s'annulent.
  - Indiquez ensuite votre incertitude pour chaque attribut : la moyenne quadratique de l'écart que vous attendez par rapport à un
    très grand échantillon, en points sur 100. Certains attributs sont bien plus difficiles à prévoir que d'autres : jugez chacun.

  Raisonnez d'abord, en 150 mots au plus : quels attributs comptent pour un lecteur pressé, ce que des études semblables ont trouvé
  sur de grands échantillons, et ce que cela implique ici.

  Répondez uniquement en JSON, sous la forme {{"reasoning": "...", "forecasts": [{{"id": "...", "numbers": [...]}}]}}, avec une entrée pour chacun de ces identifiants.
  Les nombres suivent l'ordre des modalités dans chaque ligne. Donnez une décimale si c'est utile, avec un point décimal.
  {lines}
all_versions: "Faites la prévision pour les personnes de toutes les versions réunies."
rules: "Aucun profil n'a ces combinaisons ; la moyenne marginale d'une modalité reflète donc aussi ce qui l'accompagne :\n{rules}"
rule_and: " avec "
forced: "- À la question {name}, une moyenne marginale est le pourcentage de ces profils qui sont choisis. Un profil sur {count} est toujours choisi ; la moyenne des profils vaut donc {mean}, comme doit le valoir celle des modalités de chaque attribut."
optional: "- À la question {name}, une moyenne marginale est le pourcentage de ces profils qui sont choisis. Au plus un profil sur {count} est choisi ; la moyenne des profils est donc inférieure à {mean}. Les modalités de tous les attributs doivent avoir la même moyenne."
rating: "- À la question {name}, une moyenne marginale est la réponse moyenne en points sur 100, où \"{low}\" vaut 0 et \"{high}\" vaut 100. Les modalités de tous les attributs doivent avoir la même moyenne."
means: "{count} moyennes marginales pour {attribute} : {levels}"
within: ". Écartez ici tout profil ayant {without}, afin de comparer ces modalités à conditions égales"
rule_or: ", ou ayant "
doubts: "2 nombres : votre incertitude sur l'écart entre deux modalités de {attribute}, puis sur la moyenne marginale d'une seule modalité"
