# Recorded against a real model, which plays both sides: SmolLM2-135M-Instruct (Apache-2.0, by
# Hugging Face), quantised to Q8_0 and served by llama.cpp. It tests the wire, not the quality.
#
#   llama-server -m smollm2.gguf --jinja --temp 0 --repeat-penalty 1.2 --port 8080
#   OPENAI_BASE_URL=http://127.0.0.1:8080/v1 OPENAI_API_KEY=not-needed replayeval record --force
name: local-model
model: openai:SmolLM2-135M-Instruct
system: You are a help desk. Answer in one short sentence.

cases:
  - name: vague-user
    simulate:
      goal: Find out what a timeout is
      knows: Your config is called billing.
      persona: Terse
      max_turns: 2
    expect:
      calls: []
      reply: {$regex: '\w'}
