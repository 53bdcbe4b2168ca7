# The words by which amounts are read, in every shipped language. Signs such as $ and codes such as EUR need no entry, and
# the words for days, weeks and so on come from babel. Multipliers in other languages are in each one's language.yaml.

currencies:
  $: [dollar, dollars, dólar, dólares, 美元, US$]
  €: [euro, euros, 欧元]
  £: [pound sterling, pounds sterling]
  R$: [real, reais]
  ¥: [yen, yuan, 元, 块, 円, RMB]
  ₹: [rupee, rupees, Rs, Rs.]
  peso: [pesos]
  franc: [francs, Franken, Fr.]
  kr: [kr., krona, kronor, krone, kroner]
  zł: [złotych]
  Rp: []
  A$: []
  C$: []
  AU$: []
  CA$: []
  HK$: []
  MX$: []
  NT$: []
  NZ$: []
  S$: []
hundredths: [¢, cent, cents, penny, pence, p, ct, centime, centimes, céntimo, céntimos, centavo, centavos, 美分]
multipliers: {k: 1000, thousand: 1000, lakh: 100000, lakhs: 100000, million: 1000000, mn: 1000000, crore: 10000000, crores: 10000000,
  billion: 1000000000, bn: 1000000000, trillion: 1000000000000}
after_a_sign: {m: 1000000, b: 1000000000}  # $2m is money, and 2m is a length
percent: ["%", percent, per cent, Prozent, por ciento, pour cent, por cento]
# Other forms of babel's words for lengths of time.
times: {second: [secs], minute: [mins], hour: [hrs], day: [Tagen], month: [Monaten], year: [Jahren]}
# Numbers in words. They count only before a length of time, since "one" and "un" are common words.
counts:
  1: [one, ein, eine, einem, einen, einer, un, une, una, um, uma]
  2: [two, zwei, deux, dos, dois, duas]
  3: [three, drei, trois, tres, três]
  4: [four, vier, quatre, cuatro, quatro]
  5: [five, fünf, cinq, cinco]
  6: [six, sechs, seis]
  7: [seven, sieben, sept, siete, sete]
  8: [eight, acht, huit, ocho, oito]
  9: [nine, neun, neuf, nueve, nove]
  10: [ten, zehn, dix, diez, dez]
  12: [twelve, zwölf, douze, doce, doze]
clock: [am, pm, a.m., p.m.]  # 12 pm comes before 1 pm, so these are no units

# A whole level that stands for zero. "None" is not among them, since it may mean that no amount is shown.
zero:
  money: [free, for free, free of charge, nothing, no cost, no charge, no fee, kostenlos, gratis, grátis, gratuit, gratuite, gratuito,
    gratuita, 免费]
  time: [now, today, immediately, at once, same day, no delay, sofort, heute, hoy, ahora, aujourd'hui, immédiatement, hoje, agora, 今天, 立即]
  other: [placebo]
next_day: [tomorrow, next day, morgen, mañana, demain, amanhã, 明天]

# Patterns. An amount is a price if its name or its sentence has one of the first, and none of the second.
price: ['\b(?:prices?|priced|pricing|costs?|fees?|fares?|rents?|premiums?|charges?|tolls?|tuition|bills?|subscriptions?|subscribe|buy|purchase)\b',
  '\byou (?:\w+ )?pay\b', preis, 'koste[nt]\b', gebühr, miete, '\bkaufen', '\bprix\b', '\bco[uû]t(?:s|e|ent|erait)?\b', '\btarif', '\bloyer',
  '\bachet', '\bprecios?\b', '\bcuestan?\b', '\bcost[eo]s?\b', '\bcompra', '\bpreços?\b', '\bcust[ao][ms]?\b', 价, 费, 购买]
not_price: ['\b(?:off|discounts?|rebates?|refunds?|coupons?|vouchers?|cashback|sav(?:e|es|ings?)|bonus|rewards?|subsid\w+)\b',
  '\b(?:more|less|extra|increases?|rises?|cheaper|income|salary|wages?)\b', rabatt, gutschein, erhöh, réduction, remise, hausse, descuento,
  desconto, aumento, 折, 优惠, 涨, '^(?:\w+ )?(?:fines?|penalty|penalties)(?: \w+)?$']

# Patterns. A question is about buying if its id, its text or an answer has one.
buying: ['\b(?:buy|buying|purchas\w+|subscri\w+|order|sign up|book|rent|renew|upgrade|join|enrol+|pay)\b', kauf, abonn, bestell, '\bbuchen\b',
  '\b(?:be)?zahlen\b', '\bachet', '\bpa[iy]er', '\bcompra', '\bpagar', 'su[b]?scrib', '\bassin[ae]', 买, 订, 支付]
