import pytest
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from memtui.inference import writer

EACH = "{% for message in messages %}RULE{{ message.content }}{% endfor %}"
REFUSES = EACH.replace("RULE", "{% if message.role == 'system' %}{{ raise_exception('No system role') }}{% endif %}")
DROPS = EACH.replace("messages", "messages if message.role != 'system'").replace("RULE", "")


@pytest.mark.parametrize("template", [REFUSES, DROPS], ids=["refuses", "drops"])
def test_a_writer_without_a_system_role_still_gets_its_instructions(small_writer, monkeypatch, template):
    prompts = []

    class Formatter(Jinja2ChatFormatter):
        def __init__(self, _, **tokens):
            super().__init__(template, **tokens)

        def __call__(self, **arguments):
            formatted = super().__call__(**arguments)
            prompts.append(formatted.prompt)
            return formatted

    monkeypatch.setattr(writer, "Jinja2ChatFormatter", Formatter)
    schema = {"type": "object", "properties": {"yes": {"type": "boolean"}}, "required": ["yes"]}
    assert "yes" in writer.LlamaWriter(small_writer, 1).reply([("system", "Be brief."), ("user", "Well?")], schema)
    assert prompts[-1] == "Be brief.\n\nWell?"
