"""The settings of the members' site and its mail. `Settings` inherits them."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, HttpUrl, SecretStr


def _origin_only(url: HttpUrl) -> HttpUrl:
    if url.path != "/" or url.query or url.fragment or url.username:
        raise ValueError("give the site a host of its own, such as https://pulse.example.com")
    return url


class PortalSettings(BaseModel):
    """Where providers find the site, and how mail leaves. docs/members.md explains each."""

    public_url: Annotated[HttpUrl, AfterValidator(_origin_only)] | None = None

    smtp_host: str | None = None
    smtp_port: int = Field(default=587, ge=1, le=65_535)
    smtp_security: Literal["starttls", "tls", "none"] = "starttls"
    smtp_user: str | None = None
    smtp_password: SecretStr | None = None
    mail_from: str | None = Field(default=None, pattern=r"^[^\r\n]+@[^\r\n]+$")

    @property
    def sender(self) -> str:
        if self.smtp_user and "@" in self.smtp_user:
            return self.mail_from or f"Reelpulse <{self.smtp_user}>"
        host = self.public_url.host if self.public_url else "localhost"
        return self.mail_from or f"Reelpulse <reelpulse@{host}>"
