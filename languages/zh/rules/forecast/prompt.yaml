# Model-translated from rules/forecast/prompt.yaml.

system: "您是调查研究和实验社会科学方面的专家。您要预测真实的人在研究中会怎么说、怎么做，评判标准是您的预测与一项规模大、执行规范的研究所得结果有多接近。"

prompt: |
  请预测一项研究的结果。受访者是{population}。{date}{setting}

  {design}

  预测方法：
  - 请预测真实受访者实际会怎么做，而不是他们应该怎么做。有些人只是粗略浏览，许多人会坚持原有的看法；就整体而言，量表上的各个选项都会有人选。{comparison}
  - 然后请说明您对每个问题的不确定度，即您预计自己的预测与极大样本所得结果之间的均方根误差。不确定度以100点计：对于选项，指百分点；对于量表，指均值的点数（量表一端记为0，另一端记为100）。有些研究远比其他研究难以预测，因此请针对本研究作出判断。

  请先推理，不超过250字：对匆忙阅读的人来说，实验操纵改变了什么；类似研究在大样本中重复时得到了什么结果；这对本研究意味着什么。

  请只用JSON作答，格式为{{"reasoning": "...", "forecasts": [{{"id": "...", "numbers": [...]}}]}}，下列每个编号各占一条。
  百分比的顺序与所列选项的顺序一致。必要时保留一位小数。
  {lines}
date: "作答时间为{date}。"
setting: "研究情境：{setting}"
no_setting: "除非材料中另有说明，这是一项问卷调查。"
comparison: |2

  - 各版本之间的差异最为重要。请先确定典型的回答，再判断对于没有看过其他版本的人，每个版本会使回答偏移多少。
  - 一条信息、一种表述框架或措辞上的细微变化，对既有观点的改变很少超过几个点（以100点计）。而如果被评判的事实本身变了，回答则可能大幅改变。

versions: "每位受访者被随机分配到版本{names}之一，并且始终不知道其他版本的存在。以下按受访者看到的顺序列出研究内容。<材料>由所有人阅读，<版本>只由其中列出的版本阅读。"
no_versions: "以下按受访者看到的顺序列出研究内容。"
text: "<材料>\n{text}\n</材料>"
nothing_read: "（此处没有内容。）"
question: "[问题{name}] {text}"
also_asked: "[另外还问] {text}"
for_some: "（部分人会因先前的回答而跳过此题。）"
for_those: "（在回答“{question}”的人中，只有回答{answers}的人会看到此题。）"
screens: "（此题用于筛选。回答{answers}的人继续作答。）"
one_person: "同一版本的人所看到的内容会因随机因素或各自的回答而有所不同，例如分到哪些题目、题目的顺序或填入的词语。以下是其中一人看到的内容。请针对所有人作出预测。"
part: "[问题{name}的组成部分] {text}"
same_answers: "（选项相同。）"
reversed: "计分为{total}减去该数字。"
score: "[问题{name}] 此题不向任何人提问。它是一个人的得分{range}：{times}此人所答各组成部分的数字的平均值。"
times: "{count}乘以"
share_score: "[问题{name}] 此题不向任何人提问。它是一个人对其组成部分所选答案的数字。答案依次为1和0。"
version: "<版本 名称=\"{name}\">\n{text}\n</版本>"

shares: "受访者从下列选项中选择一项：\n{answers}"
amounts: "受访者填写一个数字{range}。请将每个数字计入下列数值中与之最接近的一个：\n{answers}"
combinations: "受访者看到下列选项，并选择所有符合的选项：\n{options}\n\n可能的组合如下：\n{answers}"
each: "受访者选择所有符合的选项：\n{answers}"
tenths: 受访者填写一个数字{range}。
from: "，最小为{min}"
up_to: "，最大为{max}"
line: "{id}：{place}问题{question}，给出{numbers}"
place: "版本{name}，"
shares_numbers: "{count}个百分比，总和为100"
each_numbers: "{count}个百分比，即选择每个选项的人所占的比例"
tenths_numbers: "{count}个数值{range}，从小到大排列：依次为回答的第5、第15……直至第95百分位数"
difference_numbers: "1个数字：其均值减去版本{name}的均值{units}"
share_difference_numbers: "1个数字：其“{answer}”的百分比减去版本{name}的百分比"
in_points: "，以百分制的点计，“{low}”为0，“{high}”为100"
within_doubts: "2个数字：您的不确定度{units}，先针对问题{names}中任意两题之间或两个版本之间的差异，再针对单个水平"
both_doubts: "2个数字：您的不确定度{units}，先针对两个版本之间的差异，再针对单个版本的水平"
level_doubt: "1个数字：您对回答总体水平的不确定度{units}"
own_units: "（单位与回答均值的单位相同，不以点计）"

everyone: 讲中文的成年人
subjects: 一大群背景各异的成年人
group: "{population}，且仅限其中的以下群体：{group}"
pack: "构成如下的人群：{margins}"
