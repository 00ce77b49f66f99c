from bioid_app.web import session

session.start("review")
