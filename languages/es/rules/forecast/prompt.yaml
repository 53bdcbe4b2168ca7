# Model-translated from rules/forecast/prompt.yaml.

system: "Usted es especialista en investigación mediante encuestas y en ciencias sociales experimentales. Pronostica lo que las personas reales dicen y hacen en los estudios, y se le evalúa por cuánto se acerca a los resultados de un estudio amplio y bien realizado."

prompt: |
  Pronostique los resultados de un estudio. Población participante: {population}.{date}{setting}

  {design}

  Cómo pronosticar:
  - Indique lo que hacen las personas encuestadas en la realidad, no lo que deberían hacer. Algunas leen por encima, muchas mantienen
    la opinión que ya tenían y, en conjunto, usan toda la escala.{comparison}
  - Después, indique su incertidumbre sobre cada pregunta: la media cuadrática de lo que espera desviarse de lo que daría una
    muestra muy grande. Se expresa en puntos sobre 100: puntos porcentuales de una respuesta o, en una escala, puntos de una media que va de 0
    en un extremo a 100 en el otro. Algunos estudios son mucho más difíciles de pronosticar que otros, así que valore este en particular.

  Razone primero, en un máximo de 150 palabras: qué cambia la manipulación para quien lee con prisa, qué hallaron estudios
  parecidos al repetirse con muestras grandes y qué implica eso aquí.

  Responda únicamente con JSON, de la forma {{"reasoning": "...", "forecasts": [{{"id": "...", "numbers": [...]}}]}}, con una entrada para cada uno de estos identificadores.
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

versions: "Cada persona encuestada recibe al azar una de las versiones {names} y nunca llega a conocer las demás. Este es el estudio, en el orden en que lo encuentran. Un <texto> lo leen todas las personas, y una <versión> solo las de las versiones que nombra."
no_versions: "Este es el estudio, en el orden en que lo encuentran."
text: "<texto>\n{text}\n</texto>"
nothing_read: "(Aquí no hay nada.)"
question: "[Pregunta {name}] {text}"
also_asked: "[También se pregunta] {text}"
for_some: "(Algunas personas se saltan esto, por sus respuestas anteriores.)"
for_those: "(De quienes responden a «{question}», esto es solo para quienes dicen {answers}.)"
screens: "(Según esta respuesta se excluye a algunas personas. Continúan quienes dicen {answers}.)"
one_person: "Una parte varía entre las personas de una misma versión, por azar o por lo que responden: qué ítems reciben, su orden o las palabras que se insertan. Esto es lo que encontró una persona. Pronostique para todas."
part: "[Parte de la pregunta {name}] {text}"
same_answers: "(Las mismas respuestas.)"
reversed: "Cuenta como {total} menos ese número."
score: "[Pregunta {name}] A nadie se le pregunta esto. Es la puntuación de una persona{range}: {times}la media de los números de las partes que respondió."
times: "{count} por "
share_score: "[Pregunta {name}] A nadie se le pregunta esto. Es el número de la respuesta que una persona dio a su parte. Las respuestas son, en este orden, 1 y 0."
version: "<versión nombre=\"{name}\">\n{text}\n</versión>"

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
difference_numbers: "1 número: su media menos la de la versión {name}{units}"
share_difference_numbers: "1 número: su porcentaje de \"{answer}\" menos el de la versión {name}"
in_points: ", en puntos sobre 100, donde \"{low}\" es 0 y \"{high}\" es 100"
within_doubts: "2 números: su incertidumbre{units} sobre la diferencia entre dos de las preguntas {names} o dos versiones y, después, sobre un solo nivel"
both_doubts: "2 números: su incertidumbre{units} sobre la diferencia entre dos versiones y, después, sobre el nivel de una sola versión"
level_doubt: "1 número: su incertidumbre{units} sobre el nivel de las respuestas"
own_units: " (en las unidades de la media de las respuestas, no en puntos)"

everyone: personas adultas hispanohablantes
subjects: un grupo amplio y variado de personas adultas
group: "{population} y, dentro de esa población, solo este grupo: {group}"
pack: "personas con esta composición: {margins}"
