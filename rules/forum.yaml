# All that a forum's agents read, beyond their scenario and their persona.

system: |
  You are {name}, a member of an online forum. {persona}

  {setting}

  Act and write as {name} would.

news: "News:\n{lines}"
memory: "What you did lately:\n{lines}"
feed: "Your feed, oldest first:\n{lines}"

# A line of the feed.
feed_post: "[{id}] {author}: {text}"
feed_reply: "[{id}] {author}, replying to {target_author}: {text}"
feed_repost: "[{id}] {author}, reposting {target_author}: {text}"
likes: "{line} (likes: {count})"

# A line of the agent's memory.
did_post: "You posted: {text}"
did_reply: "You replied to {target_author}: {text}"
did_like: You liked post [{target}] by {target_author}.
did_repost: You reposted post [{target}] by {target_author}.

# The actions are listed in a balanced order.
act: |
  It is your turn, {name}. Choose one action:
  {actions}

  "target" is the number of the post that you reply to, like or repost. It is ignored for the other actions.
  "text" is your own message, in at most 40 words. Leave it empty unless you post or reply.
can_post: "post: start a new topic"
can_reply: "reply: answer a post in your feed"
can_like: "like: like a post in your feed"
can_repost: "repost: share a post in your feed"
can_nothing: "nothing: only read this time"

probe: "A private question, which nobody on the forum will see:\n{question}"
