"""The routes, the guards and the errors, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.requests import ClientDisconnect

from mentionary.errors import MentionaryError
from mentionary.formats.base.notes import Notes
from mentionary.review.queue import Review
from mentionary.server.access import Access, Token
from mentionary.server.api import api_routes
from mentionary.server.batching import Batcher
from mentionary.server.checking import checking_routes
from mentionary.server.limits import Limits
from mentionary.server.responses import refusal
from mentionary.server.results import Results
from mentionary.server.reviewing import reviewing_routes
from mentionary.server.store import ResultStore
from mentionary.server.training import Training, training_routes
from mentionary.server.viewing import viewing_routes


def create_app(
    review: Review, token: Token, start: Results | None = None, notes: Notes | None = None
) -> FastAPI:
    """Make the whole server.

    Args:
        review: The model, the decisions and the questions.
        token: What a request must carry.
        start: What the page shows until something else is tagged.
        notes: How the lexicon was read, for a page that shows nothing yet.
    """
    batcher = Batcher(review.pipeline)
    store = ResultStore(start)
    training = Training(review)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        training.stop()

    app = FastAPIOffline(
        lifespan=lifespan,
        title="Mentionary",
        summary="Find and link mentions in text.",
        version=version("mentionary"),
        redoc_url=None,
        static_url="/static/docs",
        swagger_ui_parameters={"validatorUrl": None},
    )
    review.pipeline()  # so that the first request does not wait for the stored decisions
    app.include_router(api_routes(review, batcher, has_token=token.guards_api))
    app.include_router(viewing_routes(review, batcher, store, notes or Notes()))
    app.include_router(reviewing_routes(review, store))
    app.include_router(checking_routes(review, batcher, store))
    app.include_router(training_routes(training, batcher, store))
    app.mount("/static/page", StaticFiles(packages=[("mentionary.server", "page")]))
    app.mount("/static/view", StaticFiles(packages=[("mentionary.view", "assets")]))
    for kind in (MentionaryError, RequestValidationError, ClientDisconnect, OSError):
        app.add_exception_handler(kind, _error_response)
    app.add_middleware(Limits)
    app.add_middleware(Access, token)
    return app


async def _error_response(_: Request, error: Exception) -> Response:
    if isinstance(error, OSError):
        return refusal(507, f"The server cannot write a file: {error.strerror or error}.")
    if isinstance(error, RequestValidationError):
        problems = [f"{problem['loc'][-1]}: {problem['msg']}." for problem in error.errors()]
        return refusal(422, " ".join(problems))
    return refusal(422, str(error))
