# The words from which an order of labels is read, by language. Each language is tried, whatever a file says it is in.
# Letter case, punctuation, a last "s" and all but a word's first six letters do not count.
# A word that is missing here costs a question its mean. It never gives a wrong one.
#
# fillers    words that say nothing about the order
# degrees    rungs of strength, lowest first. "" is the rung of a word alone, as in "Agree".
#            Where a label holds several, the lowest decides. Phrases on one rung may come in any order.
# ladders    other rungs, read in the same way
# topics     rungs of things that are worded freely, so that a label may hold any other words too
# midpoints  what stands between two opposites
# poles      opposites that make a scale of three with a midpoint, and need no degrees for it
# numbers, periods (in days), less, more, every    for amounts, durations and rates
# including  those of less and more that take in the number after them, as "up to" does and "under" does not

en:
  fillers: [a, an, the, of, to, it, is, are, am, be, was, i, my, me, m, s, do, does, did, have, has, would, will, and, or, but,
    with, for, in, on, at, that, this, "yes", only, just, about, around, approximately, so, well, amount, extent, degree, time,
    per, between, from, than, old, st, nd, rd, th, nor, get, stay, stayed, remain, keep, kept, been]
  degrees:
    - [not at all, none at all, none, "no", nothing, nothing at all, not in the least, not a bit]
    - [not]
    - [not very, not too, not so, not that, not really, not much, not very much, not too much, not many, not particularly,
       not especially, hardly, hardly any, hardly at all, barely, very little, very few, very slightly, almost none, minimal,
       very small, lean, leans, leaning, closer, independent]
    - [slightly, a little, a little bit, little, a bit, mildly, mild, few, a few, small, minor, weak, weakly, not very strong,
       not so strong, not strong, possibly]
    - [somewhat, some, partly, partially, moderately, fairly, fair, rather, reasonably, more or less, tend, probably, maybe,
       perhaps, might, medium, half, kind of, sort of]
    - ["", quite, pretty, mostly, mainly, generally, largely, quite a bit, quite a lot, a good deal, a good bit, considerably,
       many]
    - [very, really, strongly, highly, much, a lot, lots, far, most, large, big, major, great, greatly, significantly,
       substantially, serious, severe, deeply, almost all, nearly all]
    - [extremely, very much, very strongly, very large, very great, very severe, a great deal, completely, totally, entirely,
       fully, absolutely, definitely, certainly, perfectly, exactly, all, at all]
  ladders:
    - - [never, none, not at all]
      - [almost never, hardly ever, very rarely, very seldom, very infrequently]
      - [rarely, seldom, infrequently, not often, not very often, not too often, a little, once or twice]
      - [occasionally, sometimes, some, somewhat often, once in a while, now and then, from time to time, several days, a few times]
      - [half, as often as not]
      - [often, fairly often, quite often, frequently, regularly, a lot, much, a good bit, many times, more than half the days]
      - [very often, very frequently, usually, most, mostly]
      - [almost always, nearly always, almost all, almost constantly, nearly every day, almost every time]
      - [always, all, constantly, every time, every day, extremely often]
    - - [terrible, horrible, awful, worst, extremely bad, extremely poor]
      - [very bad, very poor]
      - [bad, poor]
      - [below average, not good, not so good, not very good, mediocre, somewhat bad]
      - [fair, average, okay, ok, neutral, adequate, acceptable, satisfactory, so so, neither good nor bad, neither poor nor good]
      - [above average, somewhat good, fairly good]
      - [good]
      - [very good, great]
      - [excellent, extremely good, outstanding, exceptional, superb]
      - [delightful, perfect, best]
    - - [none, "no"]
      - [very low, extremely low, lowest]
      - [low]
      - [somewhat low, below average]
      - [medium, moderate, average, intermediate, neither low nor high, neither high nor low]
      - [somewhat high, above average]
      - [high]
      - [very high]
      - [extremely high, highest]
    - [[impossible, no chance], [very unlikely], [unlikely], [somewhat unlikely], [possible, even chance, neutral],
       [somewhat likely], [likely], [very likely], [almost certain], [certain]]
    - [[hate], [dislike], [neutral, indifferent, neither like nor dislike], [like], [love]]
    - [[freezing], [very cold], [cold], [cool], [neutral, mild, lukewarm], [warm], [hot], [very hot], [boiling]]
    - [[far left, extreme left, very left], [left], [center left, centre left], [center, centre], [center right, centre right],
       [right], [far right, extreme right, very right]]
    - [[none], [beginner, novice, basic], [intermediate], [advanced, proficient], [expert, fluent], [native]]
  topics:
    - - [no formal, no schooling, no qualifications, less than primary]
      - [some primary, some elementary, less than high school, less than a high school, did not complete high school,
         did not finish high school, no high school]
      - [primary, elementary, grade school, 8th grade]
      - [middle school, junior high]
      - [some high school, some secondary]
      - [high school, secondary, ged, gcse]
      - [a level, some college, some university, trade, vocational, technical, associate, 2 year, two year]
      - [bachelor, college, university, undergraduate, 4 year, four year]
      - [some graduate, some postgraduate, some post graduate, some advanced]
      - [master, graduate degree, graduate school, postgraduate, post graduate, advanced degree]
      - [doctorate, doctoral, phd, ph d, professional]
    - [[lower class, poor], [working class], [lower middle], [middle class], [upper middle], [upper class]]
    - [[farm], [rural, countryside, village], [town, small city], [suburb, suburban, outskirts], [city, urban]]
  midpoints: [neither, neutral, undecided, unsure, not sure, uncertain, do not know, indifferent, no preference, no opinion,
    no difference, no change, no effect, no impact, unchanged, same,
    equal, equally, both, mixed, about right, just right, right amount, average, moderate, middle of the road, in the middle,
    in between]
  poles: ["yes", "no", not, too, more, most, less, fewer, better, worse, higher, lower, larger, smaller, longer, shorter, easier,
    harder, easy, difficult, increase, decrease, above, below, up, down, good, bad, positive, negative, "true", "false", agree,
    disagree, for, against, support, favor, favour, oppose, approve, disapprove, like, dislike, likely, unlikely, satisfied,
    dissatisfied, happy, unhappy, fair, unfair, important, unimportant, favorable, unfavorable, liberal, conservative, left, right]
  numbers: {zero: 0, none: 0, never: 0, nothing: 0, not at all: 0, half: 0.5, one: 1, once: 1, two: 2, twice: 2, couple: 2,
    "no": 0, three: 3, few: 3, four: 4, several: 4, multiple: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, many: 10}
  periods: {minute: 0.0007, min: 0.0007, hour: 0.0417, hourly: 0.0417, hr: 0.0417, day: 1, daily: 1, everyday: 1, week: 7, weekly: 7,
    other day: 2, other week: 14, fortnight: 14, month: 30, monthly: 30, quarterly: 91, year: 365, yearly: 365, annually: 365}
  less: [less, fewer, under, below, up to, younger, before, earlier, lower, at most, no more than, almost, nearly, most,
    less often, less frequently, rarely, seldom]
  more: [more, over, above, older, after, later, greater, higher, longer, at least, and up, plus, more often, more frequently]
  every: [every, each]
  including: [up to, at most, no more than, at least]

de:
  fillers: [ich, es, ist, bin, der, die, das, dem, den, ein, eine, einen, im, in, am, an, auf, mich, mir, und, oder, aber, bis, zu, als,
    pro, nur, etwa, ja, mal, maße, alt, zwischen, noch]
  degrees:
    - [überhaupt nicht, gar nicht, ganz und gar nicht, kein, keine, gar kein, gar keine, überhaupt kein, überhaupt keine, nein]
    - [nicht]
    - [eher nicht, nicht sehr, nicht so, nicht besonders, kaum, sehr wenig]
    - [wenig, weniger, ein wenig, etwas, leicht, gering, ein bisschen]
    - [eher, teilweise, teils, mäßig, mittel, mittelmäßig, einigermaßen, vielleicht]
    - ["", ziemlich, überwiegend, weitgehend]
    - [sehr, stark, viel, deutlich]
    - [äußerst, extrem, außerordentlich, sehr stark, sehr viel, völlig, voll, ganz, voll und ganz, vollkommen, vollständig, absolut,
       überhaupt, gar, ganz und gar]
  ladders:
    - [[nie, niemals], [fast nie, sehr selten], [selten], [manchmal, gelegentlich, ab und zu], [oft, häufig],
       [sehr oft, sehr häufig, meistens], [fast immer], [immer, ständig]]
    - [[sehr schlecht, ungenügend], [schlecht, mangelhaft], [weniger gut, ausreichend],
       [mittel, mittelmäßig, teils, zufriedenstellend, befriedigend], [gut], [sehr gut], [ausgezeichnet, hervorragend]]
    - [[sehr niedrig, sehr gering], [niedrig, gering], [mittel], [hoch], [sehr hoch]]
  midpoints: [weder, teils, neutral, unentschieden, gleich, unverändert, genau richtig, mitte]
  poles: [ja, nein, nicht, zu, mehr, weniger, besser, schlechter, gut, schlecht, positiv, negativ, dafür, dagegen, zufrieden,
    unzufrieden]
  numbers: {nie: 0, kein: 0, keine: 0, einmal: 1, zweimal: 2, zwei: 2, drei: 3, mehrmals: 4}
  periods: {minute: 0.0007, stunde: 0.0417, tag: 1, tage: 1, täglich: 1, woche: 7, wochen: 7, wöchentlich: 7, monat: 30, monate: 30,
    monatlich: 30, jahr: 365, jahre: 365, jahren: 365, jährlich: 365}
  less: [weniger, unter, bis zu, jünger, fast, seltener]
  more: [mehr, über, ab, älter, mindestens, häufiger]
  every: [alle, jeden, jede]
  including: [bis zu, ab, mindestens]

es:
  fillers: [a, o, y, de, del, en, el, la, lo, al, un, una, es, estoy, me, por, que, sí, entre, vez, veces, pero]
  degrees:
    - [nada, para nada, en absoluto, ninguno, ninguna]
    - ["no"]
    - [no muy, muy poco, casi nada]
    - [poco, poca, un poco, ligeramente]
    - [algo, alguna, más bien, moderadamente, parcialmente, medianamente, probablemente]
    - ["", bastante]
    - [muy, mucho, mucha]
    - [totalmente, completamente, extremadamente, sumamente, muchísimo, definitivamente]
  ladders:
    - [[nunca], [casi nunca], [rara vez, raramente, pocas veces], [a veces, algunas veces, de vez en cuando, ocasionalmente],
       [a menudo, frecuentemente, con frecuencia, muchas veces], [casi siempre, muy a menudo], [siempre]]
    - [[pésimo, pésima], [muy malo, muy mala, muy mal], [malo, mala, mal], [regular], [bueno, buena, bien],
       [muy bueno, muy buena, muy bien], [excelente]]
    - [[muy bajo, muy baja], [bajo, baja], [medio, media], [alto, alta], [muy alto, muy alta]]
  midpoints: [ni, neutral, neutro, indiferente, indeciso, igual]
  poles: [sí, "no", más, menos, mejor, peor, acuerdo, desacuerdo, a favor, en contra, satisfecho, insatisfecho]
  numbers: {nunca: 0, ninguno: 0, ninguna: 0, dos: 2, tres: 3, varias: 4}
  periods: {minuto: 0.0007, hora: 0.0417, día: 1, días: 1, diario: 1, semana: 7, mes: 30, meses: 30, año: 365, años: 365}
  less: [menos, menor, hasta, casi]
  more: [más, mayor]
  every: [cada, todos los, todas las]
  including: [hasta]

fr:
  fillers: [à, a, e, d, de, du, en, le, la, l, un, une, et, ou, je, suis, ne, n, par, que, oui, entre, fois, mais]
  degrees:
    - [pas du tout, aucun, aucune, non]
    - [pas]
    - [plutôt pas, pas très, pas vraiment, très peu]
    - [peu, un peu, légèrement]
    - [plutôt, moyennement, modérément, probablement]
    - ["", assez]
    - [très, beaucoup, fortement]
    - [tout à fait, totalement, complètement, entièrement, extrêmement, énormément, certainement, du tout]
  ladders:
    - [[jamais], [presque jamais, très rarement], [rarement], [parfois, quelquefois, de temps en temps], [souvent],
       [très souvent, la plupart du temps], [presque toujours], [toujours, tout le temps]]
    - [[très mauvais], [mauvais], [médiocre], [moyen, moyenne, passable], [bon, bonne], [très bon, très bonne], [excellent]]
    - [[très faible], [faible], [moyen, moyenne], [élevé, élevée], [très élevé, très élevée]]
  midpoints: [ni, neutre, indifférent, indécis, pareil, autant]
  poles: [oui, non, pas, trop, plus, moins, mieux, pire, accord, désaccord, pour, contre, satisfait, insatisfait]
  numbers: {jamais: 0, aucun: 0, aucune: 0, deux: 2, trois: 3, plusieurs: 4}
  periods: {minute: 0.0007, heure: 0.0417, jour: 1, semaine: 7, mois: 30, an: 365, ans: 365, année: 365}
  less: [moins, moins souvent, jusqu, presque]
  more: [plus, au moins]
  every: [chaque, tous les, toutes les]
  including: [jusqu, au moins]

pt:
  fillers: [a, o, e, ou, de, do, da, em, um, uma, é, estou, por, ao, que, sim, entre, vez, vezes, mas]
  degrees:
    - [nada, nem um pouco, nenhum, nenhuma]
    - [não]
    - [não muito, muito pouco, quase nada]
    - [pouco, pouca, um pouco, ligeiramente]
    - [parcialmente, em parte, mais ou menos, moderadamente, razoavelmente, provavelmente]
    - [""]
    - [muito, muita, bastante, fortemente]
    - [totalmente, completamente, plenamente, extremamente, definitivamente]
  ladders:
    - [[nunca], [quase nunca], [raramente, poucas vezes], [às vezes, algumas vezes, de vez em quando, ocasionalmente],
       [frequentemente, muitas vezes], [quase sempre], [sempre]]
    - [[péssimo, péssima], [muito ruim, muito mau], [ruim, mau, má], [regular, razoável], [bom, boa], [muito bom, muito boa],
       [ótimo, ótima, excelente]]
    - [[muito baixo, muito baixa], [baixo, baixa], [médio, média], [alto, alta], [muito alto, muito alta]]
  midpoints: [nem, neutro, indiferente, indeciso, igual]
  poles: [sim, não, mais, menos, melhor, pior, concordo, discordo, a favor, contra, satisfeito, insatisfeito]
  numbers: {nunca: 0, nenhum: 0, nenhuma: 0, dois: 2, duas: 2, três: 3, várias: 4}
  periods: {minuto: 0.0007, hora: 0.0417, dia: 1, dias: 1, diariamente: 1, semana: 7, mês: 30, meses: 30, ano: 365, anos: 365}
  less: [menos, até, abaixo, quase]
  more: [mais, acima]
  every: [cada, todos os, todas as]
  including: [até]

zh:
  fillers: [的, 是, 我, 或, 及, 至, 到, 次, 也]
  degrees:
    - [完全不, 一点也不, 一点都不, 根本不, 非常不, 很不, 没有, 完全没有]
    - [不]
    - [不太, 不大, 不怎么, 比较不]
    - [有点, 有一点, 稍微, 略微]
    - [有些, 一般, 中等]
    - [比较, 较, 基本]
    - [""]
    - [很, 相当]
    - [非常, 十分, 极其, 完全, 强烈]
  ladders:
    - [[从不, 从来不, 从未], [几乎不], [很少], [偶尔], [有时], [经常, 常常], [很频繁, 非常频繁], [总是, 一直]]
    - [[非常差, 很差], [差, 较差], [一般], [好, 较好], [很好], [非常好, 极好]]
    - [[非常低, 很低], [低, 较低], [中, 中等, 一般], [高, 较高], [很高, 非常高]]
  midpoints: [中立, 一般, 既不, 无所谓, 不确定, 差不多, 不变]
  poles: [是, 否, 不, 同意, 支持, 反对, 满意, 增加, 减少, 好, 差]
  numbers: {从不: 0, 没有: 0, 一: 1, 两: 2, 几: 4, 数: 4}
  periods: {分钟: 0.0007, 小时: 0.0417, 每天: 1, 天: 1, 每周: 7, 周: 7, 每月: 30, 个月: 30, 每年: 365, 年: 365}
  less: [以下, 少于, 不到, 低于, 不足, 几乎]
  more: [以上, 多于, 超过, 高于]
