// A configuration agent for Node 20 or later, with no dependencies. It knows nothing of
// replayeval: it reads a conversation on standard input and prints its reply.

import { json } from "node:stream/consumers";

const { KINTO_URL, KINTO_AUTH, OPENAI_API_KEY } = process.env;
const OPENAI_BASE_URL = process.env.OPENAI_BASE_URL ?? "https://api.openai.com/v1";
const SYSTEM = "You manage the configuration service. Look a config up before you change it.";
const MAX_STEPS = 10;

const name = { type: "string" };
const tools = {
  get_config: {
    description: "Look up a config.",
    properties: { name },
    run: (args) => kinto("GET", args.name),
  },
  create_config: {
    description: "Create an empty config.",
    properties: { name },
    run: (args) => kinto("PUT", args.name, { data: {} }),
  },
  configure: {
    description: "Set a config's timeout, in seconds.",
    properties: { name, timeout: { type: "integer" } },
    run: (args) => kinto("PATCH", args.name, { data: { timeout: args.timeout } }),
  },
};

function send(method, url, authorization, body) {
  const headers = { authorization, "content-type": "application/json" };
  return fetch(url, { method, headers, body: JSON.stringify(body) });
}

async function kinto(method, config, body) {
  const url = `${KINTO_URL}/collections/configs/records/${encodeURIComponent(config)}`;
  const response = await send(method, url, KINTO_AUTH, body);
  if (response.status === 404) return "not found";
  if (!response.ok) throw new Error(`Kinto answered ${response.status}`);
  return (await response.json()).data;
}

async function complete(messages) {
  const url = `${OPENAI_BASE_URL}/chat/completions`;
  const response = await send("POST", url, `Bearer ${OPENAI_API_KEY}`, {
    model: "gpt-5.4-mini",
    messages,
    tools: Object.entries(tools).map(([name, { description, properties }]) => ({
      type: "function",
      function: {
        name,
        description,
        parameters: { type: "object", properties, required: Object.keys(properties) },
      },
    })),
  });
  if (!response.ok) throw new Error(`the model answered ${await response.text()}`);
  return (await response.json()).choices[0].message;
}

async function reply(conversation) {
  const messages = [{ role: "system", content: SYSTEM }, ...conversation];
  for (let step = 0; step < MAX_STEPS; step++) {
    const { content, tool_calls } = await complete(messages);
    if (!tool_calls?.length) return content ?? "";
    messages.push({ role: "assistant", content, tool_calls });
    for (const call of tool_calls) {
      const result = await tools[call.function.name].run(JSON.parse(call.function.arguments));
      const text = typeof result === "string" ? result : JSON.stringify(result);
      messages.push({ role: "tool", tool_call_id: call.id, content: text });
    }
  }
  throw new Error(`no reply after ${MAX_STEPS} model calls`);
}

console.log(await reply(await json(process.stdin)));
