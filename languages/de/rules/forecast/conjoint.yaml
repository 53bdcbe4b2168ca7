# Model-translated from rules/forecast/conjoint.yaml.

prompt: |
  Sagen Sie die Ergebnisse einer Conjoint-Studie vorher. Grundgesamtheit: {population}.{date}{setting}

  {design}

  Zahl solcher Aufgaben je Person: {tasks}. Die Profile oben sind nur ein Beispiel: Jedes wird neu gezogen, mit einer zufälligen
  Ausprägung jedes dieser Merkmale.

  {attributes}

  So gehen Sie vor:
  - Geben Sie den Randmittelwert jeder Ausprägung an: das mittlere Ergebnis aller Profile, die sie haben, gleich was diese sonst
    haben und welche Profile daneben stehen.
  {outcomes}
  - Geben Sie an, was echte Befragte tun, nicht, was sie tun sollten. Sie achten auf wenige Merkmale, manche überfliegen den Text
    nur, und gegensätzliche Vorlieben heben sich auf.
  - Geben Sie danach zu jedem Merkmal Ihre Unsicherheit an: das quadratische Mittel, um das Sie das Ergebnis einer sehr großen
    Stichprobe voraussichtlich verfehlen, in Punkten von 100. Manche Merkmale sind viel schwerer vorherzusagen als andere;
    beurteilen Sie daher jedes einzeln.

  Überlegen Sie zuerst, in höchstens 150 Wörtern: welche Merkmale jemand beachtet, der eilig liest, was ähnliche Studien mit großen
  Stichproben ergaben, und was daraus hier folgt.

  Antworten Sie ausschließlich mit JSON in der Form {{"reasoning": "...", "forecasts": [{{"id": "...", "numbers": [...]}}]}}, mit einem Eintrag für jede der folgenden Kennungen.
  Die Zahlen folgen der Reihenfolge der Ausprägungen in der jeweiligen Zeile. Geben Sie, wo es hilft, eine Nachkommastelle an, mit Dezimalpunkt.
  {lines}
all_versions: "Sagen Sie das Ergebnis für die Befragten aller Fassungen zusammen vorher."
rules: "Kein Profil hat eine dieser Kombinationen; der Randmittelwert einer Ausprägung spiegelt daher auch, womit sie einhergeht:\n{rules}"
rule_and: " zusammen mit "
forced: "- Bei Frage {name} ist ein Randmittelwert der Prozentsatz dieser Profile, die gewählt werden. Von {count} wird immer eines gewählt; der Durchschnitt der Profile ist also {mean}, ebenso der Durchschnitt der Ausprägungen jedes Merkmals."
optional: "- Bei Frage {name} ist ein Randmittelwert der Prozentsatz dieser Profile, die gewählt werden. Von {count} wird höchstens eines gewählt; der Durchschnitt der Profile liegt also unter {mean}. Die Ausprägungen jedes Merkmals müssen denselben Durchschnitt haben."
rating: "- Bei Frage {name} ist ein Randmittelwert die mittlere Antwort in Punkten von 100, wobei \"{low}\" 0 und \"{high}\" 100 ist. Die Ausprägungen jedes Merkmals müssen denselben Durchschnitt haben."
means: "{count} Randmittelwerte für {attribute}: {levels}"
within: ". Lassen Sie hier jedes Profil mit {without} weg, damit Gleiches mit Gleichem verglichen wird"
rule_or: " oder mit "
doubts: "2 Zahlen: Ihre Unsicherheit über den Unterschied zwischen zwei Ausprägungen von {attribute} und danach über den Randmittelwert einer Ausprägung"
