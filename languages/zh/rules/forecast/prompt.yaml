# Model-translated from rules/forecast/prompt.yaml.

system: 您是调查研究和实验社会科学方面的专家。您要预测真实的人会如何回答问卷，评判标准是您的预测与一项规模大、执行规范的调查所得结果有多接近。

prompt: |
  请预测一项研究的结果。受访者是{population}。{date}{setting}

  {design}

  预测方法：
  - 请预测真实受访者实际会怎么做，而不是他们应该怎么做。有些人只是粗略浏览，许多人会坚持原有的看法；就整体而言，量表上的各个选项都会有人选。{comparison}
  - 然后请说明您对每个问题的不确定度，即您预计自己的预测与极大样本所得结果之间的均方根误差。不确定度以100点计：对于选项，指百分点；对于量表，指均值的点数（量表一端记为0，另一端记为100）。有些研究远比其他研究难以预测，因此请针对本研究作出判断。

  请只用JSON作答，格式为{{"forecasts": [{{"id": "...", "numbers": [...]}}]}}，下列每个编号各占一条。
  百分比的顺序与所列选项的顺序一致。必要时保留一位小数。
  {lines}
date: "作答时间为{date}。"
setting: "研究情境：{setting}"
no_setting: "除非材料中另有说明，这是一项问卷调查。"
comparison: |2

  - 各版本之间的差异最为重要。请先确定典型的回答，再判断对于没有看过其他版本的人，每个版本会使回答偏移多少。
  - 一条信息、一种表述框架或措辞上的细微变化，对既有观点的改变很少超过几个点（以100点计）。而如果被评判的事实本身变了，回答则可能大幅改变。

versions: 每位受访者被随机分配到下列版本之一，并且始终不知道其他版本的存在。
version: "<版本 名称=\"{name}\">\n{text}\n</版本>"
nothing_read: （这些受访者在答题前不阅读任何材料。）
only_version: "所有人都先阅读以下材料：\n\n<材料>\n{text}\n</材料>"
question: "<问题 名称=\"{name}\">\n{text}\n\n{answers}\n</问题>"
own_wording: "本版本中的问题{name}：{text}"
worded_by_version: （各版本的措辞不同，见上文。）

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
both_doubts: "2个数字：您的不确定度{units}，先针对两个版本之间的差异，再针对单个版本的水平"
level_doubt: "1个数字：您对回答总体水平的不确定度{units}"
own_units: "（单位与回答均值的单位相同，不以点计）"

everyone: 讲中文的成年人
subjects: 一大群背景各异的成年人
group: "{population}，且仅限其中的以下群体：{group}"
pack: "构成如下的人群：{margins}"
