// Draws this person's profiles, and moves on. F-2-3 names task 2's third attribute, and F-2-1-3 is its first profile's level.
Qualtrics.SurveyEngine.addOnload(function () {
  var attributes = {{ attributes | safe }};
  var featurearray = {{ features | safe }};
  var restrictionarray = {{ restrictions | safe }};
  var tasks = {{ draw.tasks }};
  var profiles = {{ draw.profiles }};

  function below(count) {
    return Math.floor(Math.random() * count);
  }

  function isForbidden(profile) {
    return restrictionarray.some(function (rule) {
      return rule.every(function (pair) {
        return profile[attributes.indexOf(pair[0])] === pair[1];
      });
    });
  }

  // A forbidden profile is drawn again whole, so all that are allowed are equally likely.
  function allowedProfile() {
    var profile;
    do {
      profile = attributes.map(function (name) {
        return featurearray[name][below(featurearray[name].length)];
      });
    } while (isForbidden(profile));
    return profile;
  }

{% if draw.shuffled %}
  // One order of the attributes, for all of this person's tasks.
  for (var last = attributes.length - 1; last > 0; last--) {
    var other = below(last + 1);
    var moved = attributes[last];
    attributes[last] = attributes[other];
    attributes[other] = moved;
  }

{% endif %}
  for (var task = 1; task <= tasks; task++) {
    for (var place = 1; place <= profiles; place++) {
      var profile = allowedProfile();
      for (var row = 1; row <= attributes.length; row++) {
        Qualtrics.SurveyEngine.setEmbeddedData("F-" + task + "-" + row, attributes[row - 1]);
        Qualtrics.SurveyEngine.setEmbeddedData("F-" + task + "-" + place + "-" + row, profile[row - 1]);
      }
    }
  }
});

Qualtrics.SurveyEngine.addOnReady(function () {
  this.clickNextButton();
});
