"""The parts of a Qualtrics .qsf that are read, under Qualtrics's own names."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from silab.questions.logic import as_number

_Value = TypeVar("_Value")


def _keyed(value: object) -> object:
    """Qualtrics writes a mapping as a list when its keys are 0, 1, 2 and so on."""
    return {str(key): item for key, item in enumerate(value)} if isinstance(value, list) else value


Keyed = Annotated[dict[str, _Value], BeforeValidator(_keyed)]


class Shape(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: object) -> object:
        """An unset field may be null, false, "" or []."""
        if not isinstance(data, dict):
            return {} if data in (None, False, "", "None", []) else data
        return {key: value for key, value in data.items() if value is not False and value not in (None, "", [])}


class Limits(Shape):
    Min: str = ""
    Max: str = ""
    NumDecimals: str = ""


class Custom(Shape):
    Logic: Any = None


class Rules(Shape):
    Type: str = "None"
    ForceResponse: str | bool = "OFF"
    ContentType: str = ""
    ValidNumber: Limits = Limits()
    MinChars: str = ""
    MaxChars: str = ""
    TotalChars: str = ""
    MinChoices: str = ""
    MaxChoices: str = ""
    ChoiceTotal: str = ""
    EnforceRange: str = "OFF"
    CustomValidation: Custom = Custom()


class Checks(Shape):
    Settings: Rules = Rules()


class Layout(Shape):
    CSSliderMin: float = 0
    CSSliderMax: float = 100
    NumDecimals: int = 0
    NotApplicable: bool = False
    SnapToGrid: bool = False
    GridLines: float = 10
    StarCount: int = 5
    StarType: str = "discrete"


class Arrangement(Shape):
    FixedOrder: Keyed[str] = {}
    RandomizeAll: Keyed[str] = {}
    RandomSubSet: Keyed[str] = {}
    Undisplayed: Keyed[str] = {}
    ScaleReversal: Keyed[str] = {}
    TotalRandSubset: int = 0
    QuestionsPerPage: int = 0


class Shuffling(Shape):
    Type: str = "None"
    Advanced: Arrangement = Arrangement()
    TotalRandSubset: int = 0
    ConsistentScaleReversal: bool = False
    EvenPresentation: bool = False


class Picture(Shape):
    ImageLocation: str = ""


class Entry(Shape):
    Display: str = ""
    DisplayLogic: Any = None
    Image: Picture | None = None
    TextEntry: str | bool = "false"
    TextEntryValidation: str = ""
    TextEntryForceResponse: str | bool = False
    ExclusiveAnswer: bool = False

    @property
    def has_text_box(self) -> bool:
        return str(self.TextEntry).lower() in ("true", "on")


class Entries(Shape):
    Payload: Keyed[Entry] = {}


class Carried(Shape):
    Locator: str = ""


class Grade(Shape):
    ChoiceID: str = ""
    AnswerID: str = ""
    TextEntry: str = ""
    Grades: Keyed[str | None] = {}

    @property
    def points(self) -> dict[str, float]:
        """By scoring category. Qualtrics writes # where none are given."""
        return {category: as_number(points or "") or 0 for category, points in self.Grades.items()}


class Heading(Shape):
    GroupLabel: str = ""
    ChoiceGroupOrder: Keyed[str] = {}


class QsfQuestion(Shape):
    QuestionType: str
    QuestionText: str = ""
    DataExportTag: str = ""
    Selector: str = ""
    SubSelector: str = ""
    Choices: Keyed[Entry] = {}
    ChoiceOrder: Keyed[str] = {}
    ChoiceGroups: Keyed[Heading] = {}
    Answers: Keyed[Any] = {}  # entries or, in a profile matrix, each row's
    AnswerOrder: Keyed[Any] = {}
    Labels: Keyed[Entry] = {}
    ColumnLabels: Keyed[Entry] = {}
    RecodeValues: Keyed[str | None] = {}
    VariableNaming: Keyed[str | None] = {}
    AnalyzeChoices: Keyed[Any] = {}
    ChoiceDataExportTags: Keyed[str | None] = {}
    Validation: Checks = Checks()
    Configuration: Layout = Layout()
    Randomization: Shuffling = Shuffling()
    AnswerRandomization: Shuffling = Shuffling()
    QuestionJS: str = ""
    Graphics: str = ""
    ClarifyingSymbol: str = ""
    DisplayLogic: Any = None
    InPageDisplayLogic: Any = None
    DynamicChoices: Carried = Carried()
    DynamicAnswers: Carried = Carried()
    DefaultChoices: Keyed[Any] = {}
    GradingData: Keyed[Grade] = {}
    AdditionalQuestions: Keyed["QsfQuestion"] = {}


class Test(Shape):
    """One comparison, in any kind of logic."""

    LogicType: str = "Question"
    Operator: str = ""
    Condition: str = ""  # the operator, in skip logic
    LeftOperand: str = ""
    ChoiceLocator: str = ""
    Locator: str = ""
    RightOperand: str = ""
    Value: str | bool = ""
    IgnoreCase: bool = False
    Conjuction: str = "And"
    SkipToDestination: str = ""


class BlockElement(Shape):
    QuestionID: str = ""  # a page break has none
    SkipLogic: Keyed[Test] = {}


class Loops(Shape):
    Static: Keyed[Keyed[str | None]] = {}
    Locator: str = ""
    Randomization: str = "None"
    TotalRandSubset: int = 0


class BlockOptions(Shape):
    Looping: str = "None"
    LoopingOptions: Loops = Loops()
    RandomizeQuestions: str = "false"
    Randomization: Shuffling = Shuffling()


class QsfBlock(Shape):
    ID: str
    Type: str = ""
    Description: str = ""
    BlockElements: Keyed[BlockElement] = {}
    Options: BlockOptions = BlockOptions()


class Embedded(Shape):
    Field: str = ""
    Type: str = "Custom"
    Value: str | bool | None = None


class Pair(Shape):
    key: str = ""
    value: str = ""


class Ending(Shape):
    ResponseFlag: str = ""


class QsfStep(Shape):
    """An element of the survey flow."""

    Type: str = "Root"
    ID: str = ""
    FlowID: str = ""
    Description: str = ""
    SubSet: int | None = None
    EvenPresentation: bool = False
    BranchLogic: Any = None
    EmbeddedData: Keyed[Embedded] = {}
    URL: str = ""
    RequestParams: Keyed[Pair] = {}
    ResponseMap: Keyed[Pair] = {}
    Options: Ending = Ending()
    Flow: Keyed["QsfStep"] = {}


class SurveyOptions(Shape):
    Header: str = ""
    Footer: str = ""
    AvailableLanguages: Keyed[Any] = {}


class Category(Shape):
    ID: str


class Scoring(Shape):
    ScoringCategories: Keyed[Category] = {}


class Blocks(Shape):
    Payload: Keyed[QsfBlock] = {}


class Part(Shape):
    Element: str
    PrimaryAttribute: str = ""
    Payload: Any = None


class About(Shape):
    SurveyName: str = ""
    SurveyLanguage: str = "EN"


class Qsf(Shape):
    SurveyEntry: About = About()
    SurveyElements: list[Part]
