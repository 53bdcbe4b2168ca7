format: 1
protocol_id: conjunction_fallacy
name: Conjunction fallacy
core: true
domain: heuristics_biases
paradigm: probability judgment
source: Tversky & Kahneman (1983), Psychological Review
procedure: >-
  Unpaid undergraduates read a sketch of Linda, and said which of two statements was more probable: that she is a
  bank teller, or a bank teller and an active feminist.
response:
  type: binary
  min: 0
  max: 1
  unit: 1 = judged the conjunction more probable

conditions:
  - condition_id: single
    label: Two statements about Linda
    questions:
      - id: likelier
        text: >-
          Linda, who is 31 and single, is very bright and speaks her mind. At college she majored in philosophy and
          cared deeply about discrimination and social justice. Which description of Linda today is more probable?
        options: {Bank teller: 0, Active feminist and bank teller: 1}
        paraphrases:
          - >-
            Think of a woman named Linda. She has a degree in philosophy, and as a student she was much concerned
            with social justice and discrimination. She is outspoken, highly intelligent, unmarried and 31 years
            old. Which of these is she more likely to be?
          - >-
            Here is what you know about Linda: age 31, single, clever and outspoken, a former philosophy student
            with a strong interest in social justice and fighting discrimination. Which description has the greater
            chance of being true of her now?
        disguise:
          text: >-
            Marcus is 46, lean and up before dawn every day. He ran track at school, plans his meals carefully and
            spends his holidays in the mountains. Which description of Marcus today is more probable?
          options: {Insurance clerk: 0, Marathon runner and insurance clerk: 1}

anchors:
  single:
    mean: 0.85
    sd: null
    n: 142
    confidence: medium
    source: Tversky & Kahneman (1983), Psychological Review
    note: >-
      Read second-hand, in four accounts that agree. A later replication found 58%, so this figure is at the high
      end.
effect: null
shape: null
notes: >-
  Measures whether a fitting story beats the rules of probability. Most people make the error. A population that
  avoids it reasons better than they do, or remembers the problem. The answer is one of two values, so its spread
  follows from its mean and the dispersion score adds little.
