from itertools import groupby
from typing import Any

from django import forms

from domains.admin import Page, page
from memories import reading
from memories.admin import relations
from memories.admin.filters import ReadableDomainFilter
from memories.admin.showing import log_shown
from memories.search import answers
from memories.search.query import Query

# As an agent's `search` that sets no options.
MAX_CHARS = 24_000


class QuestionForm(forms.Form):
    q = forms.CharField(max_length=2000, required=False)


@page("ask/", "ask")
class Ask(Page):
    title, template_name, form_class = "Ask", "memories/ask.html", QuestionForm
    explanation = "The answer is quoted word for word from current memories, just as an agent gets it."

    def prepare(self, form: Any) -> None:
        form.fields["domain"] = ReadableDomainFilter.chooser(self.reach)

    def context(self) -> dict[str, Any]:
        reach, form = self.reach, self.get_form(self.request.GET)
        if not (form.is_valid() and form.cleaned_data["q"]):
            return {"form": form}
        domain = form.cleaned_data["domain"]
        query = Query(form.cleaned_data["q"], domain_ids=[domain.pk, reach.global_id] if domain else None)
        answer = answers.answer(reach, query, MAX_CHARS)
        quoted = [
            (memory, [each.text for each in some])
            for memory, some in groupby(answer.quotations, lambda q: q.memory)
        ]
        cited, rules = [memory for memory, _ in quoted], reading.global_rules(reach)
        disputes = relations.disputes(reach, cited)
        log_shown(
            reach, whole=[*cited, *rules], titles=(other for each in disputes.values() for other in each)
        )
        return {
            "form": form,
            "answer": answer,
            "rules": rules,
            "sources": [
                (memory, reach.places[memory.domain_id].name, quotes, disputes[memory.mid])
                for memory, quotes in quoted
            ],
        }
