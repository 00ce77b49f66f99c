from db.store import Store


def test_a_store_keeps_its_identity(any_store, any_database):
    with Store(any_database) as again:
        assert again.id == any_store.id != ""
