"""The parts of a Qualtrics .qsf that are read, under Qualtrics's own names."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from silab.questions.logic import as_number

_Value = TypeVar("_Value")


def _keyed(value: object) -> object:
    """Qualtrics writes a mapping as a list when its keys are 0, 1, 2 and so on."""
    return {str(key): item for key, item in enumerate(value)} if isinstance(value, list) else value


Keyed = Annotated[dict[str, _Value], BeforeValidator(_keyed)]


class QsfShape(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: object) -> object:
        """An unset field may be null, false, "" or []."""
        if not isinstance(data, dict):
            return {} if data in (None, False, "", "None", []) else data
        return {key: value for key, value in data.items() if value is not False and value not in (None, "", [])}


class QsfNumberLimits(QsfShape):
    Min: str = ""
    Max: str = ""
    NumDecimals: str = ""


class Custom(QsfShape):
    Logic: Any = None


class Rules(QsfShape):
    Type: str = "None"
    ForceResponse: str | bool = "OFF"
    ContentType: str = ""
    ValidNumber: QsfNumberLimits = QsfNumberLimits()
    MinChars: str = ""
    MaxChars: str = ""
    TotalChars: str = ""
    MinChoices: str = ""
    MaxChoices: str = ""
    ChoiceTotal: str = ""
    EnforceRange: str = "OFF"
    CustomValidation: Custom = Custom()


class QsfValidation(QsfShape):
    Settings: Rules = Rules()


class Layout(QsfShape):
    CSSliderMin: float = 0
    CSSliderMax: float = 100
    NumDecimals: int = 0
    NotApplicable: bool = False
    SnapToGrid: bool = False
    GridLines: float = 10
    StarCount: int = 5
    StarType: str = "discrete"


class Arrangement(QsfShape):
    FixedOrder: Keyed[str] = {}
    RandomizeAll: Keyed[str] = {}
    RandomSubSet: Keyed[str] = {}
    Undisplayed: Keyed[str] = {}
    ScaleReversal: Keyed[str] = {}
    TotalRandSubset: int = 0
    QuestionsPerPage: int = 0


class Shuffling(QsfShape):
    Type: str = "None"
    Advanced: Arrangement = Arrangement()
    TotalRandSubset: int = 0
    ConsistentScaleReversal: bool = False
    EvenPresentation: bool = False


class Picture(QsfShape):
    ImageLocation: str = ""


class QsfChoice(QsfShape):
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


class Entries(QsfShape):
    Payload: Keyed[QsfChoice] = {}


class Carried(QsfShape):
    Locator: str = ""


class Grade(QsfShape):
    ChoiceID: str = ""
    AnswerID: str = ""
    TextEntry: str = ""
    Grades: Keyed[str | None] = {}

    @property
    def points(self) -> dict[str, float]:
        """By scoring category. Qualtrics writes # where none are given."""
        return {category: as_number(points or "") or 0 for category, points in self.Grades.items()}


class Heading(QsfShape):
    GroupLabel: str = ""
    ChoiceGroupOrder: Keyed[str] = {}


class QsfQuestion(QsfShape):
    QuestionType: str
    QuestionText: str = ""
    DataExportTag: str = ""
    Selector: str = ""
    SubSelector: str = ""
    Choices: Keyed[QsfChoice] = {}
    ChoiceOrder: Keyed[str] = {}
    ChoiceGroups: Keyed[Heading] = {}
    Answers: Keyed[Any] = {}  # entries or, in a profile matrix, each row's
    AnswerOrder: Keyed[Any] = {}
    Labels: Keyed[QsfChoice] = {}
    ColumnLabels: Keyed[QsfChoice] = {}
    RecodeValues: Keyed[str | None] = {}
    VariableNaming: Keyed[str | None] = {}
    AnalyzeChoices: Keyed[Any] = {}
    ChoiceDataExportTags: Keyed[str | None] = {}
    Validation: QsfValidation = QsfValidation()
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


class Test(QsfShape):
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


class BlockElement(QsfShape):
    QuestionID: str = ""  # a page break has none
    SkipLogic: Keyed[Test] = {}


class Loops(QsfShape):
    Static: Keyed[Keyed[str | None]] = {}
    Locator: str = ""
    Randomization: str = "None"
    TotalRandSubset: int = 0


class BlockOptions(QsfShape):
    Looping: str = "None"
    LoopingOptions: Loops = Loops()
    RandomizeQuestions: str = "false"
    Randomization: Shuffling = Shuffling()


class QsfBlock(QsfShape):
    ID: str
    Type: str = ""
    Description: str = ""
    BlockElements: Keyed[BlockElement] = {}
    Options: BlockOptions = BlockOptions()


class Embedded(QsfShape):
    Field: str = ""
    Type: str = "Custom"
    Value: str | bool | None = None


class QsfPair(QsfShape):
    key: str = ""
    value: str = ""


class QsfEnding(QsfShape):
    ResponseFlag: str = ""


class QsfStep(QsfShape):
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
    RequestParams: Keyed[QsfPair] = {}
    ResponseMap: Keyed[QsfPair] = {}
    Options: QsfEnding = QsfEnding()
    Flow: Keyed["QsfStep"] = {}


class QsfSurveyOptions(QsfShape):
    Header: str = ""
    Footer: str = ""
    AvailableLanguages: Keyed[Any] = {}


class Category(QsfShape):
    ID: str


class Scoring(QsfShape):
    ScoringCategories: Keyed[Category] = {}


class Blocks(QsfShape):
    Payload: Keyed[QsfBlock] = {}


class QsfElement(QsfShape):
    Element: str
    PrimaryAttribute: str = ""
    Payload: Any = None


class QsfSurveyEntry(QsfShape):
    SurveyName: str = ""
    SurveyLanguage: str = "EN"


class Qsf(QsfShape):
    SurveyEntry: QsfSurveyEntry = QsfSurveyEntry()
    SurveyElements: list[QsfElement]
