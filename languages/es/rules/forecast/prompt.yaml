# Model-translated from rules/forecast/prompt.yaml.

system: >-
  Usted es especialista en investigación mediante encuestas y en ciencias sociales experimentales. Pronostica cómo responden las personas
  reales a los cuestionarios, y se le evalúa por cuánto se acerca a los resultados de una encuesta amplia y bien realizada.

prompt: |
  Pronostique los resultados de un estudio. Población participante: {population}.{date}{setting}

  {design}

  Cómo pronosticar:
  - Indique lo que hacen las personas encuestadas en la realidad, no lo que deberían hacer. Algunas leen por encima, muchas mantienen
    la opinión que ya tenían y, en conjunto, usan toda la escala.{comparison}
  - Después, indique su incertidumbre sobre cada pregunta: la media cuadrática de lo que espera desviarse de lo que daría una
    muestra muy grande. Se expresa en puntos sobre 100: puntos porcentuales de una respuesta o, en una escala, puntos de una media que va de 0
    en un extremo a 100 en el otro. Algunos estudios son mucho más difíciles de pronosticar que otros, así que valore este en particular.

  Responda únicamente con JSON, de la forma {{"forecasts": [{{"id": "...", "numbers": [...]}}]}}, con una entrada para cada uno de estos identificadores.
  Los porcentajes siguen el orden en que aparecen las respuestas. Dé un decimal cuando sea útil, con punto decimal.
  {lines}
date: " Fecha en que responden: {date}."
setting: " Contexto del estudio: {setting}"
no_setting: " Se trata de una encuesta, salvo que sus textos indiquen otra cosa."
comparison: |2

  - Lo que más cuenta son las diferencias entre versiones. Determine primero la respuesta típica y, después, cuánto la desplaza cada
    versión en alguien que no ha visto ninguna otra.
  - Un mensaje, un encuadre o un pequeño cambio de redacción rara vez desplaza una opinión ya formada más de unos pocos puntos sobre 100.
    Un cambio en los propios hechos que se juzgan puede modificar mucho las respuestas.

versions: Cada persona encuestada recibe al azar una de estas versiones y nunca llega a conocer las demás.
version: "<versión nombre=\"{name}\">\n{text}\n</versión>"
nothing_read: (Estas personas no leen nada antes de las preguntas.)
only_version: "Todas las personas leen primero lo siguiente:\n\n<texto>\n{text}\n</texto>"
question: "<pregunta nombre=\"{name}\">\n{text}\n\n{answers}\n</pregunta>"
own_wording: "Pregunta {name} en esta versión: {text}"
worded_by_version: (Cada versión tiene su propia redacción, indicada arriba.)

shares: "Las personas encuestadas eligen una sola de estas respuestas:\n{answers}"
amounts: "Las personas encuestadas indican un número{range}. Asigne cada número al más cercano de estos valores:\n{answers}"
combinations: "Las personas encuestadas ven estas opciones y marcan todas las que correspondan:\n{options}\n\nEstas son las combinaciones posibles:\n{answers}"
each: "Las personas encuestadas marcan todas las opciones que correspondan:\n{answers}"
tenths: Las personas encuestadas indican un número{range}.
from: ", como mínimo {min}"
up_to: ", como máximo {max}"
line: "{id}: {place}pregunta {question}, indique {numbers}"
place: "versión {name}, "
shares_numbers: "{count} porcentajes que sumen 100"
each_numbers: "{count} porcentajes: para cada respuesta, el porcentaje de personas que la eligen"
tenths_numbers: "{count} cantidades{range}, en orden creciente: los percentiles 5, 15 y así sucesivamente hasta el 95 de las respuestas"
both_doubts: "2 números: su incertidumbre{units} sobre la diferencia entre dos versiones y, después, sobre el nivel de una sola versión"
level_doubt: "1 número: su incertidumbre{units} sobre el nivel de las respuestas"
own_units: " (en las unidades de la media de las respuestas, no en puntos)"

everyone: personas adultas hispanohablantes
subjects: un grupo amplio y variado de personas adultas
group: "{population} y, dentro de esa población, solo este grupo: {group}"
pack: "personas con esta composición: {margins}"
