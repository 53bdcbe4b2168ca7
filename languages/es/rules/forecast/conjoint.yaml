# Model-translated from rules/forecast/conjoint.yaml.

prompt: |
  Pronostique los resultados de un análisis conjunto. Población participante: {population}.{date}{setting}

  {design}

  Número de tareas como esta por persona: {tasks}. Los perfiles de arriba son solo un ejemplo: cada uno se sortea de nuevo, con un
  nivel al azar de cada uno de estos atributos.

  {attributes}

  Cómo pronosticar:
  - Indique la media marginal de cada nivel: el resultado medio de todos los perfiles que lo tienen, sean cuales sean sus demás
    niveles y los perfiles que aparecen a su lado.
  {outcomes}
  - Diga lo que hacen las personas reales, no lo que deberían hacer. Se fijan en pocos atributos, algunas leen por encima y los
    gustos opuestos se compensan.
  - Indique después su incertidumbre sobre cada atributo: la media cuadrática de la desviación que espera respecto a una muestra
    muy grande, en puntos sobre 100. Unos atributos son mucho más difíciles de pronosticar que otros, así que juzgue cada uno.

  Razone primero, en un máximo de 150 palabras: qué atributos pesan para quien lee con prisa, qué hallaron estudios parecidos con
  muestras grandes y qué implica eso aquí.

  Responda solo con JSON, con la forma {{"reasoning": "...", "forecasts": [{{"id": "...", "numbers": [...]}}]}}, con una entrada para cada uno de estos identificadores.
  Los números siguen el orden de los niveles en cada línea. Dé un decimal cuando ayude, con punto decimal.
  {lines}
all_versions: "Pronostique para las personas de todas las versiones en conjunto."
rules: "Ningún perfil tiene estas combinaciones, así que la media marginal de un nivel refleja también aquello que lo acompaña:\n{rules}"
rule_and: " junto con "
forced: "- En la pregunta {name}, una media marginal es el porcentaje de esos perfiles que se eligen. Siempre se elige uno de {count}, así que el promedio de los perfiles es {mean}, y también debe serlo el de los niveles de cada atributo."
optional: "- En la pregunta {name}, una media marginal es el porcentaje de esos perfiles que se eligen. Se elige como mucho uno de {count}, así que el promedio de los perfiles es menor que {mean}. Los niveles de todos los atributos deben tener el mismo promedio."
rating: "- En la pregunta {name}, una media marginal es la respuesta media en puntos sobre 100, donde \"{low}\" es 0 y \"{high}\" es 100. Los niveles de todos los atributos deben tener el mismo promedio."
means: "{count} medias marginales de {attribute}: {levels}"
within: ". Excluya aquí todo perfil con {without}, para comparar estos niveles en igualdad de condiciones"
rule_or: ", o con "
doubts: "2 números: su incertidumbre sobre la diferencia entre dos niveles de {attribute} y, después, sobre la media marginal de un solo nivel"
