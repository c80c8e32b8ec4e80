class Person:
    """A route that gives these answers in turn. One that is a function is called for its answer."""

    name = "person"

    def __init__(self, *answers):
        self.answers = list(answers)
        self.asked = []

    def ask(self, question, deadline):
        self.asked.append(question)
        answer = self.answers.pop(0)
        return answer(question) if callable(answer) else answer
