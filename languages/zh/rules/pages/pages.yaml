# Model-translated from rules/pages/pages.yaml.

opening: |
  您正在逐页填写一份问卷。每个需要作答的项目都有一个写在方括号里的编号。
  请用JSON回答最后一页上的项目：{{"answers": [{{"id": "1", "answer": ["..."]}}]}}
  每个回答是一个列表，其内容为某个选项的原文、一个数字或您自己写的文字。只有多选题的列表才可包含多项；留空不答时，列表为空。
opening_singly: 您正在填写一份问卷。请回答下面的最后一个问题。
page: "--- 第{number}页 ---"
answer_now: "现在请回答{ids}。"
span: "{first}至{last}"
answered: "您的回答：\n{answers}"
blank: （留空）
unusable: （未作答）
given: "您的回答：{answer}"

each: "对于{ids}中的每一项："
choose_least: 请至少选择{least}项。
choose_most: 最多可选择{most}项。
alone: "如果选择{option}，请不要再选其他选项。"
write_least: 请至少填写{least}个字符。
write_most: 最多可填写{most}个字符。
optional: 此项可以不填。
not_applicable: 如不适用，请留空。
beside: "仅当您选择了{option}时，才填写其旁边的文本框。"
beside_row: "{option}旁边的文本框。"
total: "以下各项之和须为{total}：{ids}。"
ranks: "请为以下各项排序，1表示第一位，每个名次只能使用一次：{ids}。"
line_total: "按题目要求，每一行或每一列之和须为{total}：{ids}。"
line_ranks: "按题目要求，在每一行或每一列内排序，从1开始，其中每个名次只能使用一次：{ids}。"
default: "当前预设为：{answer}。您可以保留，也可以修改。"
ValidEmail: 请填写电子邮箱地址。
ValidZip: 请填写邮政编码。
ValidPhone: 请填写电话号码。
ValidDate: 请填写日期。
ValidTextOnly: 请不要使用数字。

described: "[图片：{text}]"
described_media: "[音视频或嵌入页面：{text}]"
picture: "[图片{code}]"
missing_picture: "[此处缺少一张图片。]"
missing: "[此处缺少内容。]"

# Only a forecaster reads this, of a design that varies a factor within subjects.
any_order: 所有这些问题都由同一批人回答。仅在某个细节上不同的问题以随机顺序出现。
varies: "[此部分因人而异。其中一人看到的是：]\n{text}"
also_asked: "[他们还会回答以下问题：]\n{text}"
