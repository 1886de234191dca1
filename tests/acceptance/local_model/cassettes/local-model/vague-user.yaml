format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- steps:
  - model:
      simulated_user: true
      api: openai-chat
      settings: {model: SmolLM2-135M-Instruct, seed: 42}
      system: |-
        You play a person who is chatting with an AI assistant. You are the user, never the assistant.

        Your goal: Find out what a timeout is

        What you know:
        - Your config is called billing.

        How you behave: Terse

        Rules:
        - Write only your next message to the assistant, in plain text.
        - State no fact, name, number or id unless it stands above or the assistant told you it.
        - Agreeing to something does not make it happen. After you say yes, wait for the assistant's answer.
        - When the assistant reports that your goal is reached, or will not do it, call end_conversation with the outcome "done".
        - If you cannot go on without a fact that you do not have, never make one up. Call end_conversation with the outcome "missing_facts".
      tools: [end_conversation]
      new_messages: [{user: (The chat has just opened. Write your first message.)}]
      reply:
        text: I'm sorry for any misunderstanding but as of yet I haven't received any messages from you so far and am looking forward to hearing back on my next request or question regarding our conversation today. If there's anything else that needs attention please don't hesitate to ask, it would be greatly appreciated!
      envelope: {id: chatcmpl-FecIGCmTgQV6DilxGPs82OLsXdp9jOhB, created: 1798279124, model: smol.gguf, usage: {prompt_tokens_details: {cached_tokens: 0}}, system_fingerprint: b1-3c585b3, timings: {cache_n: 0, prompt_n: 208, prompt_ms: 965.05, prompt_per_token_ms: 4.639663461538461, prompt_per_second: 215.53287394435523, predicted_n: 60, predicted_ms: 2754.922, predicted_per_token_ms: 45.915366666666664, predicted_per_second: 21.779201008231812}}
      usage: {input_tokens: 208, output_tokens: 60, seconds: 3.73}
  - model:
      api: openai-chat
      settings: {model: SmolLM2-135M-Instruct, seed: 42}
      system: You are a help desk. Answer in one short sentence.
      new_messages:
      - user: I'm sorry for any misunderstanding but as of yet I haven't received any messages from you so far and am looking forward to hearing back on my next request or question regarding our conversation today. If there's anything else that needs attention please don't hesitate to ask, it would be greatly appreciated!
      reply:
        text: 'I''m sorry for the confusion but as a help desk I can only respond in one short sentence: "Sorry about any misunderstanding." Please feel free to reach out if you have another question or request. Thank you and hope everything is going well today.'
      envelope: {id: chatcmpl-c8OOheJds3xmagPDw0UNw3FlG92mae95, created: 1798279126, model: smol.gguf, usage: {prompt_tokens_details: {cached_tokens: 4}}, system_fingerprint: b1-3c585b3, timings: {cache_n: 4, prompt_n: 81, prompt_ms: 424.858, prompt_per_token_ms: 5.245160493827161, prompt_per_second: 190.65193547020417, predicted_n: 51, predicted_ms: 1930.777, predicted_per_token_ms: 37.858372549019606, predicted_per_second: 26.414236341120702}}
      usage: {input_tokens: 85, output_tokens: 51, seconds: 2.37}
  - model:
      simulated_user: true
      continues: 1
      new_messages:
      - user: 'I''m sorry for the confusion but as a help desk I can only respond in one short sentence: "Sorry about any misunderstanding." Please feel free to reach out if you have another question or request. Thank you and hope everything is going well today.'
      reply:
        text: You're welcome! If there's anything else that needs attention, please don't hesitate to ask. I'm here for your help in whatever way it may be helpful. Thanks again for being a good listener and helping me out with my next request or question.
      envelope: {id: chatcmpl-UovhGVF1W5mf36FzTYku03Sfu8ScWMLa, created: 1798279130, usage: {prompt_tokens_details: {cached_tokens: 267}}, timings: {cache_n: 267, prompt_n: 61, prompt_ms: 1581.806, prompt_per_token_ms: 25.931245901639343, prompt_per_second: 38.56351537419886, predicted_n: 53, predicted_ms: 2537.433, predicted_per_token_ms: 47.87609433962264, predicted_per_second: 20.887251013130196}}
      usage: {input_tokens: 328, output_tokens: 53, seconds: 4.13}
  - model:
      continues: 2
      new_messages:
      - user: You're welcome! If there's anything else that needs attention, please don't hesitate to ask. I'm here for your help in whatever way it may be helpful. Thanks again for being a good listener and helping me out with my next request or question.
      reply:
        text: I hope you are doing well today as always. Thank you so much for all the assistance we can offer, and if there's anything else I could do to help further please don't hesitate to ask! Thanks again for being a good listener and helping me out with my next request or question.
      envelope: {id: chatcmpl-46b3OMHGHHWry9ApANqoPsRi0ZOfsg4R, created: 1798279134, usage: {prompt_tokens_details: {cached_tokens: 135}}, timings: {cache_n: 135, prompt_n: 63, prompt_ms: 1037.272, prompt_per_token_ms: 16.464634920634918, prompt_per_second: 60.736238903585566, predicted_n: 60, predicted_ms: 2702.824, predicted_per_token_ms: 45.047066666666666, predicted_per_second: 22.19900370871355}}
      usage: {input_tokens: 198, output_tokens: 60, seconds: 3.75}
  - model:
      simulated_user: true
      continues: 3
      new_messages:
      - user: I hope you are doing well today as always. Thank you so much for all the assistance we can offer, and if there's anything else I could do to help further please don't hesitate to ask! Thanks again for being a good listener and helping me out with my next request or question.
      reply:
        text: You're welcome! If there are any other questions that you have about our conversation today, feel free to reach out if it's something else we can assist with as well. Thank you so much for your help in whatever way is helpful. Thanks again and I hope everything goes smoothly on this call or chat of yours.
      envelope: {id: chatcmpl-5f805RDSzfKnFmmJJABTdic8HnaKXcYU, created: 1798279141, usage: {prompt_tokens_details: {cached_tokens: 380}}, timings: {cache_n: 380, prompt_n: 70, prompt_ms: 501.227, prompt_per_token_ms: 7.160385714285714, prompt_per_second: 139.65728103234662, predicted_n: 65, predicted_ms: 5942.795, predicted_per_token_ms: 91.42761538461538, predicted_per_second: 10.937614371688742}}
      usage: {input_tokens: 450, output_tokens: 65, seconds: 6.46}
tools:
  end_conversation:
    type: function
    function:
      name: end_conversation
      description: Leave the chat. Call this only when you expect nothing more from the assistant.
      parameters:
        type: object
        properties: {outcome: {type: string, enum: [done, missing_facts]}}
        required: [outcome]
