package spec

import "github.com/irrefute/irrefute/ir"

// The kinds of node that are written where they are used, and have no number.
const (
	Expression = "DIExpression"
	ArgList    = "DIArgList"
)

// NodeKind describes a specialised metadata node.
type NodeKind struct {
	Since    ir.Release
	Required []string
	// Later gives the first release of each field that came after the kind itself.
	Later map[string]ir.Release
}

// Node describes the specialised node of that kind, if there is one. It is read-only.
func Node(kind string) (NodeKind, bool) {
	k, ok := nodes[kind]
	return k, ok
}

type later = map[string]ir.Release

var nodes = map[string]NodeKind{
	ArgList:         {Since: 13},
	Expression:      {Since: 13},
	"DIAssignID":    {Since: 16},
	"DIBasicType":   {13, nil, later{"num_extra_inhabitants": 20, "dataSize": 22, "file": 23, "line": 23, "scope": 23}},
	"DICommonBlock": {13, []string{"scope"}, nil},
	"DICompileUnit": {13, []string{"file"}, later{"sourceLanguageName": 22, "sourceLanguageVersion": 22, "dialect": 23}},
	"DICompositeType": {13, []string{"tag"}, later{
		"annotations": 14, "num_extra_inhabitants": 20, "specification": 20, "enumKind": 21, "bitStride": 21,
	}},
	"DIDerivedType": {13, []string{"tag", "baseType"}, later{
		"annotations": 14, "ptrAuthKey": 19, "ptrAuthIsAddressDiscriminated": 19, "ptrAuthExtraDiscriminator": 19,
		"ptrAuthIsaPointer": 19, "ptrAuthAuthenticatesNullValues": 19,
	}},
	"DIEnumerator":               {13, []string{"name", "value"}, nil},
	"DIFile":                     {13, []string{"filename", "directory"}, nil},
	"DIFixedPointType":           {Since: 21},
	"DIGenericSubrange":          {Since: 13},
	"DIGlobalVariable":           {13, nil, later{"annotations": 14}},
	"DIGlobalVariableExpression": {13, []string{"var", "expr"}, nil},
	"DIImportedEntity":           {13, []string{"tag", "scope"}, later{"elements": 14}},
	"DILabel": {13, []string{"scope", "name", "file", "line"}, later{
		"column": 21, "isArtificial": 21, "coroSuspendIdx": 21,
	}},
	"DILexicalBlock":           {13, []string{"scope"}, nil},
	"DILexicalBlockFile":       {13, []string{"scope", "discriminator"}, nil},
	"DILocalVariable":          {13, []string{"scope"}, later{"annotations": 14}},
	"DILocation":               {13, []string{"scope"}, later{"atomGroup": 21, "atomRank": 21}},
	"DIMacro":                  {13, []string{"type", "name"}, nil},
	"DIMacroFile":              {13, []string{"file"}, nil},
	"DIModule":                 {13, []string{"scope", "name"}, nil},
	"DINamespace":              {13, []string{"scope"}, nil},
	"DIObjCProperty":           {Since: 13},
	"DIStringType":             {13, nil, later{"stringLocationExpression": 14}},
	"DISubprogram":             {13, nil, later{"annotations": 14, "targetFuncName": 15, "keyInstructions": 21}},
	"DISubrange":               {Since: 13},
	"DISubrangeType":           {Since: 21},
	"DISubroutineType":         {13, []string{"types"}, nil},
	"DITemplateTypeParameter":  {13, []string{"type"}, nil},
	"DITemplateValueParameter": {13, []string{"value"}, nil},
	"GenericDINode":            {13, []string{"tag"}, nil},
}

// IsTextField reports whether a string in that field is written "text" rather than !"text".
func IsTextField(kind, field string) bool {
	switch field {
	case "name", "linkageName", "filename", "directory", "checksum", "source", "producer", "flags",
		"splitDebugFilename", "sysroot", "sdk", "identifier", "targetFuncName", "configMacros", "includePath",
		"apinotes", "header", "setter", "getter":
		return true
	}
	return field == "value" && kind == "DIMacro"
}
