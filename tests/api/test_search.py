def test_a_paraphrase_is_answered_with_a_quotation(world):
    mid = world.writer.save("Refunds above 500 euros need the approval of the finance team.")
    world.settle()
    [citation] = world.reader.call("search", query="Who signs off on large refunds?")["citations"]
    assert citation["mid"] == mid
    world.verify_chain()
    assert world.stranger.mids(query="refunds") == []
